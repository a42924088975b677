#include "loss/loss.h"

#include <array>

#include "core/numeric.h"
#include "loss/elementwise.h"

namespace rbfnet {

Vector Loss::ToResiduals(MutableView outputs, const Sample& rows) const {
  Vector losses(outputs.rows());
  for (Index i = 0; i < outputs.rows(); ++i)
    losses[i] = rows.weights[i] * Evaluate(outputs.Row(i), rows.targets.Row(i)).value;
  return losses;
}

Vector Loss::OfRows(Matrix outputs, const Sample& rows) const {
  Vector losses = ToResiduals(outputs, rows);
  if (!choice().resists()) return losses;
  const double far = std::max(10 * choice().noise, 1.5);
  const Vector zeros(outputs.cols());
  double most = 0;
  for (const double error : {-far, far}) {
    Vector errors(outputs.cols(), error);
    most = std::max(most, Evaluate(errors, zeros).value);
  }
  for (Index i = 0; i < outputs.rows(); ++i)
    losses[i] = std::min(losses[i], most * rows.weights[i]);
  return losses;
}

double Loss::Mean(const Context& context, const Network& network, const Sample& rows) const {
  return Sum(OfRows(network.Predict(context, rows.inputs), rows)) / Sum(rows.weights);
}

Sample Loss::StandIns(Sample rows) const {
  for (double& target : rows.targets.flat()) target = StandIn(target);
  return rows;
}

std::unique_ptr<const Loss> MakeLoss(const LossChoice& choice) {
  // In the order of LossKind.
  static constexpr std::array kMakers = {MakeSquared, MakeHuber, MakeQuantile,    MakeQuantile,
                                         MakePoisson, MakeGamma, MakeCrossEntropy};
  return kMakers.at(static_cast<std::size_t>(choice.kind))(choice);
}

}  // namespace rbfnet
