#include "solvers/sums.h"

namespace rbfnet {

Sample Anchor::Linearize(const Context& context, Sample rows) const {
  constexpr double kLeastCurvature = 0.02;  // Bounds the step from a row that is confidently wrong.
  Matrix outputs = network.Predict(context, rows.inputs);
  for (Index i = 0; i < rows.rows(); ++i) {
    if (softmax) Softmax(outputs.Row(i));
    AddScaled(-1, outputs.Row(i), rows.targets.Row(i));
    if (!softmax) continue;
    // The Hessian's trace serves all the classes. It is exact for two, and cautious for more.
    const double curvature = std::max(1 - Dot(outputs.Row(i), outputs.Row(i)), kLeastCurvature);
    Scale(rows.targets.Row(i), 1 / curvature);
    rows.weights[i] *= curvature;
  }
  return rows;
}

Network Anchor::Moved(const Weights& correction) const {
  Weights weights = network.weights();
  AddScaled(1, correction.constants.flat(), weights.constants.flat());
  AddScaled(1, correction.slopes.flat(), weights.slopes.flat());
  AddScaled(1, correction.linear.flat(), weights.linear.flat());
  AddScaled(1, correction.intercept, weights.intercept);
  return {network.units(), std::move(weights)};
}

}  // namespace rbfnet
