// Combining the held-out outputs of several networks.
#pragma once

#include "optimize/training.h"

namespace rbfnet {

struct Blend {
  Vector factors;     ///< One for each network.
  Vector row_losses;  ///< Of the weighted sum of their outputs, times the rows' weights.
};

/// Non-negative factors that add up to one. For logits their sum is instead the temperature that
/// calibrates them.
Blend BlendOutputs(const Training& training, std::span<const MatrixView> outputs,
                   const Sample& held);

/// Whether the rows' losses fell by over one standard error, and by more when the rows are few.
bool GainsMoreThanLuck(std::span<const double> before, std::span<const double> after,
                       const Sample& held);

}  // namespace rbfnet
