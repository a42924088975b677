// Directions, oblique to the columns, along which the target varies.
#pragma once

#include "rbfnet/core/context.h"
#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// The map with a few mixes of its numbers as further inputs, if a small network that `fit` makes
/// is far better with them on rows that it has not seen. The mixes are the main directions of that
/// network's gradients (Hristache and others 2001), found twice over.
InputMap WithMixes(const Context& context, const InputMap& map, const Sample& rows,
                   const std::function<Network(const Sample&)>& fit);

}  // namespace rbfnet
