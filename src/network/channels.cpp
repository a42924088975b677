#include "network/channels.h"

namespace rbfnet {
namespace {

// Leaves room for any slope, so that a far row gives a large number and not inf - inf.
constexpr double kLinearLimit = 1e250;

}  // namespace

Matrix Channels(const Units& units, const Weights& weights) {
  Matrix channels =
      weights.slopes.empty() ? weights.constants : SideBySide(weights.constants, weights.slopes);
  return units.normalize ? SideBySide(channels, Matrix(units.count(), 1, 1)) : channels;
}

void CombineSums(const Weights& weights, bool normalize, MatrixView sums, MatrixView inputs,
                 MutableView outputs) {
  const bool sloped = !weights.slopes.empty();
  const bool linear = !weights.linear.empty();
  for (Index i = 0; i < inputs.rows(); ++i) {
    const double share = normalize ? 1 / sums(sums.rows() - 1, i) : 1;
    for (Index o = 0; o < outputs.cols(); ++o) {
      double y = weights.intercept[o] + share * sums(o, i);
      for (Index k = 0; (sloped || linear) && k < inputs.cols(); ++k) {
        const double slope =
            (sloped ? share * sums(outputs.cols() + o * inputs.cols() + k, i) : 0) +
            (linear ? weights.linear(o, k) : 0);
        y += slope * std::clamp(inputs(i, k), -kLinearLimit, kLinearLimit);
      }
      outputs(i, o) = y;
    }
  }
}

}  // namespace rbfnet
