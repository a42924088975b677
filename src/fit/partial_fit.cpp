#include "core/fail.h"
#include "core/machine.h"
#include "fit/assemble.h"
#include "fit/memory.h"
#include "fit/more_runs.h"
#include "fit/update.h"
#include "process/surrogate.h"
#include "rbfnet/model/score.h"
#include "rows/targets.h"

namespace rbfnet {
namespace {

// The batch's weights as they stand once its last row has come.
Vector FadedWeights(const Batch& batch, double forgetting) {
  Vector weights(batch.weights.begin(), batch.weights.end());
  weights.resize(batch.inputs.rows, 1);
  for (Index i = 0; forgetting < 1 && i < batch.inputs.rows; ++i)
    weights[i] *= std::pow(forgetting, batch.inputs.rows - 1 - i);
  return weights;
}

// A target that was constant so far gets its scale now, and one that falls through its floor lowers
// it.
void Widen(MatrixView targets, Outputs& outputs) {
  for (Index o = 0; o < targets.cols(); ++o) {
    const bool constant = outputs.scale[o] <= kConstantTargetScale;
    for (Index i = 0; constant && i < targets.rows(); ++i)
      outputs.scale[o] = std::max(outputs.scale[o], std::abs(targets(i, o) - outputs.shift[o]));
    if (outputs.floors.empty()) continue;
    double& floor = outputs.floors[o];
    for (Index i = 0; i < targets.rows(); ++i) floor = std::fmin(floor, targets(i, o));
    if (floor < 0) floor = -kInfinity;
  }
}

// The model's encoding, with ranges that take in the batch's rows that have a weight.
Encoding Widened(const Context& context, const FitResult& previous, const Batch& batch,
                 const FitOptions& options) {
  const Model& model = previous.model;
  UnseenLevels unseen;
  const Table aligned = model.encoder().Align(batch.inputs, unseen);
  std::vector<Index> rows = Iota(aligned.rows);
  if (!batch.weights.empty()) std::erase_if(rows, [&](Index i) { return batch.weights[i] == 0; });
  std::vector<ColumnEncoding> columns = model.encoder().columns();
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (!columns[k].numeric()) continue;
    for (const Index i : rows) {
      columns[k].low = std::fmin(columns[k].low, aligned.columns[k][i]);
      columns[k].high = std::fmax(columns[k].high, aligned.columns[k][i]);
    }
  }
  Outputs outputs = model.outputs();
  const auto constant = [](double scale) { return scale <= kConstantTargetScale; };
  if (!outputs.floors.empty() || std::ranges::any_of(outputs.scale, constant)) {
    const Matrix targets = TargetsByPosition(context, outputs, outputs.Match(batch.targets));
    Widen(TakeRows(targets, rows), outputs);
  }
  // Later batches cannot say how the classes are balanced, so those factors stay.
  Vector factors = options.class_weights.balanced
                       ? previous.memory->class_factors
                       : ClassFactors(outputs, options.class_weights, {});
  return {{std::move(columns), model.encoder().named(), model.encoder().mixes()},
          std::move(outputs),
          std::move(factors)};
}

FitResult Begin(const Context& context, const Batch& batch, FitOptions options) {
  const std::map<std::string, std::string> asked = AskedOptions(options);
  if (options.Places(Placement::kGas)) options.unit_count = GasUnits(options, batch.inputs.rows);
  // One batch cannot say where later values will lie, and spikes could not follow them.
  options.first_batch = true;
  options.warp = options.warp.value_or(false);
  if (options.solver == Solver::kAuto && !options.Places(Placement::kGrow))
    options.solver = Solver::kDirect;  // It leaves exact sums.
  FitResult fit = Fit(batch, options, context);
  Summary summary = fit.model.summary();
  summary.options = asked;
  fit.model = {fit.model.encoder(), fit.model.network(), fit.model.outputs(), std::move(summary),
               fit.model.profile()};
  return fit;
}

FitResult Continue(const Context& context, const FitResult& previous, Batch batch,
                   const FitOptions& options) {
  const Vector weights = FadedWeights(batch, options.forgetting);
  batch.weights = weights;
  UnseenLevels unseen;
  const TrainingRows rows =
      TrainingRows::AsListed(Widened(context, previous, batch, options), batch, unseen);
  unseen.Report(context);
  return rows.rows() == 0 ? previous : Updated(context, previous, rows, options);
}

// Within one step all rows fade alike, so a long batch is taken in pieces that each span a few
// memories. Otherwise a spell of idling at its end would wipe out its start.
Index RowsPerStep(Index rows, double forgetting) {
  constexpr double kMemories = 5;
  constexpr Index kMostSteps = 50;
  return std::max<Index>({1, CeilDiv(rows, kMostSteps),
                          static_cast<Index>(std::fmin(rows, kMemories / (1 - forgetting)))});
}

}  // namespace

FitResult PartialFit(const std::optional<FitResult>& previous, const Batch& batch,
                     const FitOptions& options, const Context& context) {
  const double start = Now();
  CheckOptions(options);
  CheckBatch(batch);
  if (options.InducesRules() || (previous && previous->model.network().units().gated())) {
    Fail<InvalidOption>(
        "partial_fit cannot keep to max_conditions or monotonic_cst; use fit on all the rows, "
        "which may come in batches");
  }
  if (previous && !previous->memory) {
    Fail(
        "this model was saved, pickled or simplified without its sums, so it cannot learn more; "
        "keep it with save(path, resumable=True), or fit again");
  }
  if (options.class_weights.balanced && (!previous || previous->memory->class_factors.empty())) {
    Fail<InvalidOption>(
        "class_weight='balanced' needs all the rows at once; start with fit, or give a weight for "
        "each label");
  }
  if (!previous) {
    const Vector weights = FadedWeights(batch, options.forgetting);
    return Begin(context, {batch.inputs, batch.targets, weights, batch.groups, 0, batch.gradients},
                 options);
  }
  if (previous->model.profile().posterior || NeedsProcess(options, !batch.gradients.empty())) {
    if (std::optional<FitResult> fit = WithMoreRuns(
            context, *previous, Widened(context, *previous, batch, options), batch, options)) {
      fit->seconds = Now() - start;
      return *fit;
    }
  }
  FitResult fit = *previous;
  ForEachPiece(batch.inputs.rows, RowsPerStep(batch.inputs.rows, options.forgetting),
               [&](Index first, Index count) {
                 const std::span<const double> weights =
                     batch.weights.empty() ? batch.weights : batch.weights.subspan(first, count);
                 fit = Continue(
                     context, fit,
                     {batch.inputs.Rows(first, count), batch.targets.Rows(first, count), weights},
                     options);
               });
  fit.seconds = Now() - start;
  return fit;
}

}  // namespace rbfnet
