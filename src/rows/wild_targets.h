// A target that was mistyped, or stands for "unknown", would outweigh all the others in squared
// error.
#pragma once

#include "core/moments.h"
#include "rbfnet/core/context.h"
#include "rbfnet/table/table.h"

namespace rbfnet {

/// If a very few of the targets stand far apart from the rest, it says which, and returns a row of
/// bounds on the rest for each column. Otherwise nothing. If the `rows` are a sample, `known` has
/// the columns' moments over all.
Matrix TameTargetBounds(const Context& context, const Table& targets, std::span<const Index> rows,
                        std::span<const Moments> known);

}  // namespace rbfnet
