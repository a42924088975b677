#include "rows/partitions.h"

#include "core/fail.h"

namespace rbfnet {

Partitions Partitions::Of(const Context& context, const Batches& batches) {
  // Slices keep the work on a large batch, such as a memory map, to one small window of it.
  const Batches slices = [&context, batches](const auto& visit) {
    batches([&](const Batch& batch) {
      CheckBatch(batch);
      if (!batch.gradients.empty())
        Fail<TooLarge>("gradients need all the rows in one table that fits in memory; keep fewer");
      ForEachSlice(
          context, batch.inputs, std::ssize(batch.inputs.columns) + 2, [&](const Table& inputs) {
            const Index first = inputs.first_row - batch.inputs.first_row;
            visit(
                {inputs, batch.targets.Rows(first, inputs.rows),
                 batch.weights.empty() ? batch.weights : batch.weights.subspan(first, inputs.rows),
                 batch.groups.Rows(first, inputs.rows), batch.first_position});
          });
    });
  };
  const auto sum = [&context, slices](const Encoding& encoding, const Pass& pass) {
    Sums sums;
    UnseenLevels unseen;
    slices([&](const Batch& batch) {
      if (batch.inputs.rows > 0)
        Accumulate(context, pass, TrainingRows::AsListed(encoding, batch, unseen), sums);
    });
    return sums;
  };
  return {[&context, slices](const SurveyPlan& plan) { return Survey::Of(context, slices, plan); },
          sum};
}

}  // namespace rbfnet
