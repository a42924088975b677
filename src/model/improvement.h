#pragma once

#include <cmath>
#include <numbers>

namespace rbfnet {

/// The logarithm of E max(gain + deviation Z, 0), for a standard normal Z. It keeps its slope where
/// the improvement itself underflows, which is almost everywhere once the best run is good.
inline double LogExpectedImprovement(double gain, double deviation) {
  const double z = gain / deviation;
  const double log_density = -z * z / 2 - std::log(2 * std::numbers::pi) / 2;
  // Here the two terms below cancel, so the start of their asymptotic series stands in.
  if (z < -25) return std::log(deviation) + log_density - std::log(z * z + 3);
  return std::log(deviation *
                  (std::exp(log_density) + z * std::erfc(-z / std::numbers::sqrt2) / 2));
}

}  // namespace rbfnet
