// A soft threshold, by which a unit can cover one side of a column, or some of its levels:
//
//   g(x) = 1 / (1 + exp(-(offset + sum_k slope_k x_k)))
//
// The sum is over the inputs of one column, unless the gate is tilted. A unit is multiplied by each
// of its gates, so it is still a fuzzy rule. clause.h says the same in the user's units.
#pragma once

#include "rbfnet/core/matrix.h"

namespace rbfnet {

struct Gate {
  Index first = 0;  ///< The input of the first slope.
  Vector slopes;
  double offset = 0;

  /// The logit of g for a row of all the inputs.
  double Logit(std::span<const double> inputs) const {
    constexpr double kFarthest = 1e100;  // So that a slope of zero never meets an infinity.
    double logit = offset;
    for (std::size_t n = 0; n < slopes.size(); ++n)
      logit += slopes[n] * std::clamp(inputs[first + n], -kFarthest, kFarthest);
    return logit;
  }

  double operator()(std::span<const double> inputs) const;
};

}  // namespace rbfnet
