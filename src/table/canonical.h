// The rows of a fit, in a form that does not depend on how they were listed.
#pragma once

#include <cstdint>

#include "rbfnet/table/table.h"

namespace rbfnet {

struct CanonicalRows {
  std::vector<Index> rows;  ///< Positions in the table.
  Vector weights;
};

/// Drops rows of weight zero, merges equal rows, sorts the rest and shuffles
/// them by `seed`. Sorting, unlike a hash of the values, gives the same order
/// whatever the units and offsets of the columns. Empty `weights` are all one.
CanonicalRows Canonicalize(const Table& inputs, const Table& targets,
                           std::span<const double> weights, std::uint64_t seed);

}  // namespace rbfnet
