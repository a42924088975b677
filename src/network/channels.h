// Everything that is summed over the units, as the columns of one matrix: w, then V, then ones if
// the units are normalized.
#pragma once

#include "rbfnet/network/network.h"

namespace rbfnet {

[[nodiscard]] Matrix Channels(const Units& units, const Weights& weights);

/// The outputs from the `sums` of those channels, which have a column for each row of `inputs`.
void CombineSums(const Weights& weights, bool normalize, MatrixView sums, MatrixView inputs,
                 MutableView outputs);

}  // namespace rbfnet
