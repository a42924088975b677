// Finds whether the training rows lie in tight clumps, as the visits of each patient do.
//
// Every held-out row then had close relatives in training, so the stated error holds only for rows
// that have them too. The usual coverage is too coarse to tell: it accepts the gaps between clumps.
#pragma once

#include "rbfnet/model/trust.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// Landmarks that cover the clumps and little else, on just the inputs in which neighbours nearly
/// agree. Nothing if the rows fill their space, or form over a thousand clumps. `inputs` are in
/// random order, and `spreads` has the unit of distance for each.
std::optional<Coverage> FindClumps(const Context& context, const InputMap& map, MatrixView inputs,
                                   std::span<const double> spreads);

}  // namespace rbfnet
