#include "export/float32_error.h"

#include <numbers>

#include "core/numeric.h"
#include "rbfnet/network/gradient.h"

namespace rbfnet {

namespace {

// How far from zero the raw values of an input lie, in its own units.
double Offset(const InputMap& map, Index k) {
  const InputMap::Input& input = map.inputs()[k];
  if (!input.is_wave()) return std::abs(map.shifts()[k] / map.scales()[k]);
  const ColumnEncoding& column = map.columns()[input.column];
  return 2 * std::numbers::pi * std::max(-column.low, column.high) /
         (column.periods[input.level] * map.scales()[k]);
}

}  // namespace

double Float32Error(const Model& model) {
  const Network& network = model.network();
  const InputMap& encoder = model.encoder();
  const Matrix& points = model.profile().coverage.landmarks.centers;
  Matrix activations(points.rows(), network.unit_count());
  network.Activations(points, activations);
  const Matrix constants = network.UnitConstants();
  Matrix gradients(points.rows(), network.outputs() * network.inputs());
  InputGradient{network}(points, gradients);
  const Weights& weights = network.weights();
  double worst = 0;
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index o = 0; o < network.outputs(); ++o) {
      double size = std::abs(weights.intercept[o]) +
                    std::abs(model.outputs().shift[o] / model.outputs().scale[o]);
      for (Index j = 0; j < activations.cols(); ++j)
        size += std::abs(activations(i, j) * constants(j, o));
      for (Index k = 0; k < network.inputs(); ++k) {
        const Index slope = o * network.inputs() + k;
        size += std::abs(gradients(i, slope)) * (std::abs(points(i, k)) + Offset(encoder, k));
        for (Index j = 0; j < weights.slopes.rows(); ++j)
          size += std::abs(activations(i, j) * weights.slopes(j, slope) * points(i, k));
      }
      worst = std::max(worst, size);
    }
  }
  return 2 * std::numeric_limits<float>::epsilon() * worst;
}

}  // namespace rbfnet
