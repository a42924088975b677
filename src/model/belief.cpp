#include "model/belief.h"

#include "core/fail.h"
#include "process/process.h"

namespace rbfnet {
namespace {

Matrix OutputsAt(const Network& network, MatrixView inputs) {
  Matrix outputs(inputs.rows(), network.outputs());
  network.Predict(inputs, outputs);
  return outputs;
}

}  // namespace

Matrix BeliefAt(const Model& model, const Posterior* posterior, MatrixView raw) {
  if (posterior != nullptr) return posterior->Predict(posterior->input_map.Encode(raw));
  const Matrix inputs = model.encoder().Encode(raw);
  const std::optional<WeightPosterior>& weights = model.profile().weight_posterior;
  if (!weights) Fail("this needs what earlier releases did not save; fit the model again");
  return SideBySide(OutputsAt(model.network(), inputs),
                    weights->Variances(model.profile().coverage, inputs));
}

void RequireRegression(const Model& model, std::string_view purpose) {
  if (model.outputs().classifies() || model.outputs().names.empty())
    Fail<InvalidOption>("{} needs a regression", purpose);
}

Matrix Model::PredictStd(const Table& table, const Context& context) const {
  RequireRegression(*this, "a standard deviation");
  const Table aligned = encoder_.Align(context, table);
  const Posterior* const posterior = profile_.posterior.get();
  const Index outputs = network_.outputs();
  context.RequireMemory(8.0 * table.rows * outputs, "the result", "pass fewer rows at a time");
  Matrix result(table.rows, outputs);
  context.ParallelRanges(table.rows, 2 * network_.cost(), [&](Index first, Index count) {
    const Matrix raw = GatherRows(aligned, Iota(count, first));
    const Matrix belief = BeliefAt(*this, posterior, raw);
    // A network that is not the process's mean is off by their difference as well.
    const Matrix own = posterior != nullptr && !posterior->is_network
                           ? OutputsAt(network_, encoder_.Encode(raw))
                           : Matrix(belief.Cols(0, outputs));
    Matrix answers = own;
    outputs_.Apply(answers);
    for (Index i = 0; i < count; ++i) {
      for (Index o = 0; o < outputs; ++o) {
        result(first + i, o) = (outputs_.link == Link::kLog ? answers(i, o) : outputs_.scale[o]) *
                               std::sqrt(belief(i, outputs + o) + Square(own(i, o) - belief(i, o)));
      }
    }
  });
  return result;
}

}  // namespace rbfnet
