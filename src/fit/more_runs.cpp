#include "fit/more_runs.h"

#include "core/fail.h"
#include "fit/assemble.h"
#include "fit/memory.h"
#include "process/process.h"
#include "process/surrogate.h"

namespace rbfnet {
namespace {

// New runs may lie anywhere, and a clamp would put two of them in one place.
Encoding Unclamped(Encoding encoding) {
  std::vector<ColumnEncoding> columns = encoding.input_map.columns();
  for (ColumnEncoding& column : columns) {
    if (!column.warp.bends()) column.warp = {};
  }
  encoding.input_map = {std::move(columns), encoding.input_map.named()};
  return encoding;
}

}  // namespace

std::optional<FitResult> WithMoreRuns(const Context& context, const FitResult& previous,
                                      const Encoding& widened, const Batch& batch,
                                      const FitOptions& options) {
  const Posterior* const posterior = previous.model.profile().posterior.get();
  const FitMemory& old = *previous.memory;
  const bool sloped = !batch.gradients.empty() || !old.gradients.empty();
  const bool needed = NeedsProcess(options, sloped);
  if (posterior == nullptr || !posterior->is_network || old.kept.rows() < old.rows ||
      options.forgetting < 1) {
    if (!needed) return {};
    Fail<InvalidOption>(
        "noise=0 and gradients need a model that had them from its first rows; use fit on all the "
        "rows");
  }
  const Index count = old.rows + batch.inputs.rows;
  if (!needed && count > kMostRunsUnasked) return {};
  if (count > kMostObservations) FailTooManyForProcess();

  UnseenLevels unseen;
  const Encoding encoding = Unclamped(widened);
  const TrainingRows more = TrainingRows::AsListed(encoding, batch, unseen);
  unseen.Report(context);
  if (more.rows() == 0) return previous;
  auto memory = std::make_shared<FitMemory>(old);
  const Index slopes = old.kept.targets.cols() * old.kept.inputs.cols();
  if (sloped) {
    if (old.gradients.empty()) memory->gradients = Matrix(old.rows, slopes, kNaN);
    memory->gradients.Append(more.has_gradients() ? more.Gradients()
                                                  : Matrix(more.rows(), slopes, kNaN));
  }
  memory->kept.Append(more.Head(more.rows()));
  memory->rows += more.rows();
  memory->total_weight += more.total_weight();
  memory->placed_units.assign(memory->rows, 1);

  Trained trained = FitSurrogate(context, encoding, memory->kept, memory->gradients, options);
  trained.summary.rows = memory->rows;
  DescribeRequest(batch, options, trained.summary);
  return FitResult{Assemble(context, encoding, SampleRows(memory->kept), trained, options), 0,
                   std::move(memory)};
}

}  // namespace rbfnet
