#include "solvers/sums.h"

namespace rbfnet {

Sample Anchor::Linearize(const Context& context, Sample rows) const {
  constexpr double kLeastCurvature = 0.02;  // Bounds the step from a row that is confidently wrong.
  const auto made = MakeLoss(loss);
  Matrix outputs = network.Predict(context, rows.inputs);
  for (Index i = 0; i < rows.rows(); ++i) {
    const double curvature =
        std::max(made->Evaluate(outputs.Row(i), rows.targets.Row(i)).curvature, kLeastCurvature);
    std::ranges::transform(outputs.Row(i), rows.targets.Row(i).begin(),
                           [&](double residual) { return -residual / curvature; });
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
  return {network.units(), std::move(weights), network.spikes()};
}

}  // namespace rbfnet
