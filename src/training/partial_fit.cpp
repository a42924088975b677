#include "core/fail.h"
#include "core/machine.h"
#include "core/random.h"
#include "rbfnet/model/score.h"
#include "rbfnet/training/placement.h"
#include "rbfnet/widths/widths.h"
#include "solvers/solve.h"
#include "training/assemble.h"
#include "training/classic.h"
#include "training/memory.h"
#include "training/targets.h"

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

// A gas grows in step with the rows.
Index GasUnits(const FitOptions& options, Index rows) {
  return options.unit_count ? std::min(*options.unit_count, std::max<Index>(2, rows / 10))
                            : UsualUnitCount(rows);
}

// The model's encoding, with ranges that take in the batch. A target that was constant so far gets
// its scale now.
Encoding Widened(const Context& context, const Model& model, const Batch& batch,
                 const FitOptions& options) {
  UnseenLevels unseen;
  const Table aligned = model.encoder().Align(batch.inputs, unseen);
  std::vector<ColumnEncoding> columns = model.encoder().columns();
  for (std::size_t k = 0; k < columns.size(); ++k) {
    for (Index i = 0; columns[k].numeric() && i < aligned.rows; ++i) {
      columns[k].low = std::fmin(columns[k].low, aligned.columns[k][i]);
      columns[k].high = std::fmax(columns[k].high, aligned.columns[k][i]);
    }
  }
  Outputs outputs = model.outputs();
  for (std::size_t o = 0; o < outputs.scale.size(); ++o) {
    if (outputs.scale[o] > kConstantTargetScale) continue;
    const Matrix targets = TargetsByPosition(context, outputs, outputs.Match(batch.targets));
    for (Index i = 0; i < targets.rows(); ++i)
      outputs.scale[o] = std::max(outputs.scale[o], std::abs(targets(i, o) - outputs.shift[o]));
  }
  Vector factors = ClassFactors(outputs, options.class_weights, {});
  return {{std::move(columns), model.encoder().named()}, std::move(outputs), std::move(factors)};
}

class Update {
 public:
  Update(const Context& context, const FitResult& previous, const TrainingRows& batch,
         const FitOptions& options, double fade)
      : context_(context),
        model_(previous.model),
        batch_(batch),
        options_(options),
        memory_(*previous.memory),
        random_(options.seed, memory_.rows),
        pass_{model_.network().units(),
              Terms::Of(model_.network().weights(), options.fit_intercept)} {
    if (!memory_.exact) pass_.anchor = {model_.network(), model_.outputs().link == Link::kSoftmax};
    memory_.total_weight *= fade;
    memory_.unjudged_weight *= fade;
    memory_.sums.Reweigh(fade);
    for (double& weight : memory_.kept.weights) weight = std::max(fade * weight, 1e-300);
  }

  FitResult Run() {
    const Sample old_rows = memory_.kept;
    const bool had_all = old_rows.rows() == memory_.rows;
    KeepSomeRows();
    if (options_.Places(Placement::kGas)) GrowUnits(old_rows, had_all);
    if (!memory_.exact) HoldWeights(old_rows);
    memory_.rows += batch_.rows();
    memory_.unjudged_weight += batch_.total_weight();
    memory_.total_weight += batch_.total_weight();

    // Judging the model costs more than a small update, so it waits until a fifth of the weight is
    // new, or a hundredth if the rows break new ground.
    const double share = memory_.unjudged_weight / memory_.total_weight;
    const bool judge = share >= 0.2 || (share >= 0.01 && BreaksNewGround());
    Solved solved = SolveWeights(judge);
    memory_.sums = std::move(solved.sums);
    const Network network = pass_.anchor ? pass_.anchor->Moved(solved.weights)
                                         : Network(pass_.units, std::move(solved.weights));
    Summary summary = model_.summary();
    summary.rows = memory_.rows;
    summary.options = AskedOptions(options_);
    if (memory_.exact) summary.alpha = solved.alpha;
    if (!judge)
      return Finish(
          {batch_.encoder(), network, batch_.outputs(), std::move(summary), model_.profile()});

    memory_.unjudged_weight = 0;
    Sample held = memory_.kept.Head(solved.held_out.rows());
    if (pass_.anchor)
      AddScaled(1, model_.network().Predict(context_, held.inputs).flat(), solved.held_out.flat());
    const Trained trained{network,         model_.outputs().link,      summary.alpha,
                          std::move(held), std::move(solved.held_out), summary.method,
                          summary.history};
    return Finish(Assemble(context_, batch_.encoder(), batch_.outputs(), SampleRows(memory_.kept),
                           memory_.rows, trained, summary.options, options_.seed));
  }

 private:
  FitResult Finish(Model model) {
    return {std::move(model), 0, std::make_shared<const FitMemory>(std::move(memory_))};
  }

  bool BreaksNewGround() const {
    const Index rows = std::min<Index>(batch_.rows(), 200);
    return Quantile(
               model_.profile().coverage.Remoteness(batch_.Read(batch_.rows() - rows, rows).inputs),
               0.9) > 1;
  }

  // Old and new rows fill the sample in proportion to their weights. Rows that have faded leave it,
  // or their errors would widen the intervals long after they ceased to matter.
  void KeepSomeRows() {
    const double survivors =
        memory_.kept.rows() * std::pow(options_.forgetting, batch_.rows() / 2.0);
    memory_.kept = memory_.kept.Head(static_cast<Index>(survivors + random_.Uniform()));
    const auto recent = static_cast<Index>(std::fmin(batch_.rows(), 3 / (1 - options_.forgetting)));
    const Index capacity = FitMemory::Capacity(model_.network());
    const Index old_rows = memory_.kept.rows();
    const double share = batch_.total_weight() / (batch_.total_weight() + memory_.total_weight);
    const Index added = std::min(
        recent,
        std::max(capacity - old_rows, static_cast<Index>(share * capacity + random_.Uniform())));
    std::vector<Index> fresh = Iota(recent, batch_.rows() - recent);
    random_.Shuffle(fresh);
    memory_.kept = memory_.kept.Head(capacity - added);
    memory_.kept.Append(batch_.Take(std::span(fresh).first(added)));
    std::vector<Index> order = Iota(memory_.kept.rows());
    random_.Shuffle(order);
    memory_.kept = memory_.kept.Take(order);
  }

  // The old rows hold the weights where they are, as firmly as their Gram matrix says.
  void HoldWeights(const Sample& old_rows) {
    Sums& sums = memory_.sums;
    if (sums.rows == 0) sums = SumsFor(old_rows, memory_.total_weight);
    const Index outputs = old_rows.targets.cols();
    Fill(sums.matrix.Rows(sums.matrix.rows() - outputs, outputs), 0);
  }

  // The sums of all the rows so far, as a sample of them estimates them.
  Sums SumsFor(const Sample& sample, double total_weight) const {
    Sums sums = Accumulate(context_, pass_, SampleRows(sample));
    sums.Reweigh(total_weight / Sum(sample.weights));
    sums.rows = memory_.rows;
    return sums;
  }

  void GrowUnits(const Sample& old_rows, bool had_all) {
    const Index count = pass_.units.count();
    const Index limit = GasUnits(options_, memory_.rows + batch_.rows());
    const bool due = limit >= count + CeilDiv(count, 20) || limit == options_.unit_count;
    if (!due || limit <= count || std::holds_alternative<Matrix>(options_.widths)) return;
    Units grown =
        GrowGas(context_, memory_.kept, {.max_units = limit, .seed = options_.seed + memory_.rows},
                &model_.network());
    if (grown.count() <= count) return;
    if (options_.Sizes(WidthRule::kNearest)) {
      grown.widths = RoundWidths(NearestDistances(context_, grown.centers, options_.neighbors),
                                 grown.inputs());
      Scale(grown.widths.flat(), options_.overlap);
    } else if (!options_.Sizes(WidthRule::kAuto)) {
      grown.widths = TakeRows(pass_.units.widths, std::vector<Index>(grown.count()));
    }
    pass_ = {{grown.centers, grown.widths, pass_.units.basis, pass_.units.normalize}, pass_.terms};
    memory_.exact = true;
    memory_.unjudged_weight = memory_.total_weight;
    memory_.sums = had_all ? SumsFor(old_rows, memory_.total_weight)
                           : SumsFor(Rehearsal(old_rows), memory_.total_weight / 2);
  }

  // Sums do not carry over to new units, so the old network teaches them. Each row comes twice,
  // with its error either way, which keeps the size of the noise and none of its direction.
  Sample Rehearsal(const Sample& rows) const {
    Sample mirrored{rows.inputs, model_.network().Predict(context_, rows.inputs), rows.weights};
    Scale(mirrored.targets.flat(), 2);
    AddScaled(-1, rows.targets.flat(), mirrored.targets.flat());
    mirrored.Append(rows);
    return mirrored;
  }

  Solved SolveWeights(bool judge) {
    std::optional<double> alpha = memory_.exact ? options_.alpha : memory_.damping;
    if (!alpha && !judge) alpha = model_.summary().alpha;
    // While every row is at hand, a faint ridge gets the care that one fit would give it.
    if (memory_.exact && memory_.kept.rows() == memory_.rows) {
      return Solve(context_, pass_, Population::Of(SampleRows(memory_.kept)), alpha,
                   Solver::kDirect);
    }
    pass_.form = memory_.sums.form;
    Accumulate(context_, pass_, batch_, memory_.sums);
    return SolveSums(context_, pass_, std::move(memory_.sums),
                     memory_.kept.Head(judge ? kHeldOutRows : 1), alpha);
  }

  const Context& context_;
  const Model& model_;
  const TrainingRows& batch_;
  const FitOptions& options_;
  FitMemory memory_;
  Random random_;
  Pass pass_;
};

FitResult Begin(const Context& context, const Batch& batch, FitOptions options) {
  const std::map<std::string, std::string> asked = AskedOptions(options);
  if (options.Places(Placement::kGas)) options.unit_count = GasUnits(options, batch.inputs.rows);
  if (options.solver == Solver::kAuto && !options.Places(Placement::kGrow))
    options.solver = Solver::kDirect;  // It leaves exact sums.
  FitResult fit = Fit(batch.inputs, batch.targets, options, batch.weights, context);
  Summary summary = fit.model.summary();
  summary.options = asked;
  fit.model = {fit.model.encoder(), fit.model.network(), fit.model.outputs(), std::move(summary),
               fit.model.profile()};
  return fit;
}

}  // namespace

FitResult PartialFit(const std::optional<FitResult>& previous, const Batch& batch,
                     const FitOptions& options, const Context& context) {
  const double start = Now();
  CheckOptions(options);
  CheckBatch(batch);
  if (options.class_weights.balanced)
    Fail<InvalidOption>(
        "class_weight='balanced' needs all the rows at once; give a weight for each label");
  const Vector weights = FadedWeights(batch, options.forgetting);
  const Batch faded{batch.inputs, batch.targets, weights};
  if (!previous) return Begin(context, faded, options);
  if (!previous->memory) {
    Fail(
        "this model was saved, pickled or simplified without its sums, so it cannot learn more; "
        "keep it with save(path, resumable=True), or fit again");
  }

  UnseenLevels unseen;
  const TrainingRows rows =
      TrainingRows::Under(Widened(context, previous->model, batch, options), faded, unseen);
  unseen.Report(context);
  if (rows.rows() == 0) return *previous;
  FitResult fit = Update(context, *previous, rows, options,
                         std::max(std::pow(options.forgetting, batch.inputs.rows), 1e-100))
                      .Run();
  fit.seconds = Now() - start;
  return fit;
}

}  // namespace rbfnet
