#pragma once

#include <functional>

#include "rbfnet/core/matrix.h"

namespace rbfnet::linalg {

/// Writes the gradient at a point and returns the value, which may be infinite.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// L-BFGS. Returns the best point that it saw, whatever stopped it: `max_steps`,
/// five steps that together gain under `min_gain`, or `should_stop`.
Vector Minimize(const Objective& objective, Vector start, int max_steps, double min_gain,
                const std::function<bool()>& should_stop = {});

}  // namespace rbfnet::linalg
