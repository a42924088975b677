#include "loss/elementwise.h"

#include "core/numeric.h"

namespace rbfnet {

Loss::OfRow ElementwiseLoss::Evaluate(std::span<double> outputs,
                                      std::span<const double> targets) const {
  OfRow row;
  for (std::size_t o = 0; o < outputs.size(); ++o) {
    const Term term = At(outputs[o], targets[o]);
    outputs[o] = term.residual;
    row.value += term.value;
    row.curvature = std::max(row.curvature, term.curvature);
  }
  return row;
}

void ElementwiseLoss::ToResiduals(View<float> outputs, View<const float> targets,
                                  View<float> /*spare*/) const {
  for (Index i = 0; i < targets.rows(); ++i) {
    for (Index o = 0; o < targets.cols(); ++o)
      outputs(i, o) = static_cast<float>(At(outputs(i, o), targets(i, o)).residual);
  }
}

}  // namespace rbfnet
