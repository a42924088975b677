#include "loss/loss.h"

#include "core/fail.h"
#include "core/numeric.h"

namespace rbfnet {

Vector Loss::ToResiduals(MutableView outputs, const Sample& rows) const {
  Vector losses(outputs.rows());
  for (Index i = 0; i < outputs.rows(); ++i)
    losses[i] = rows.weights[i] * Evaluate(outputs.Row(i), rows.targets.Row(i)).value;
  return losses;
}

double Loss::Mean(const Context& context, const Network& network, const Sample& rows) const {
  return Sum(OfRows(network.Predict(context, rows.inputs), rows)) / Sum(rows.weights);
}

const Loss& LossNamed(std::string_view name) {
  for (const Loss* loss : {&SquaredLoss(), &CrossEntropy()}) {
    if (loss->name() == name) return *loss;
  }
  Fail<InvalidOption>("there is no loss called '{}'", name);
}

}  // namespace rbfnet
