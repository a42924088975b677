#include "rbfnet/training/fit.h"

#include "core/machine.h"
#include "core/moments.h"
#include "rbfnet/model/score.h"
#include "training/classic.h"
#include "training/growth.h"
#include "training/projection.h"

namespace rbfnet {
namespace {

// Solves a grown network's weights again where the options ask for something else: a given
// ridge or solver, or cross-entropy for units that had to be placed the classic way.
void ApplyGrowthWeights(const Job& job, const TrainingRows& rows, const FitOptions& options, Trained& trained) {
  constexpr Index kMaxLogitValues = 10'000'000;
  const Units units = trained.network.units();
  const Weights& weights = trained.network.weights();
  const Terms terms{options.fit_intercept, !weights.slopes.empty(), !weights.linear.empty()};
  if (job.classes && (options.alpha || trained.link != Link::kSoftmax)) {
    const Sample sample = rows.Head(kMaxLogitValues / std::ssize(units.centers.flat()) + kHeldOutRows);
    const double alpha = std::max(options.alpha.value_or(trained.alpha / kLogitScale), 1e-9);
    const WeightPrior prior{std::log(kLogitScale * alpha), Vector(units.inputs())};
    Job holding = job;
    holding.hold_widths = true;
    trained.network = Project(holding, sample, units, prior, {terms, false, 0}).network;
    trained.link = Link::kSoftmax;
    trained.alpha = options.alpha.value_or(alpha);
  } else if (!job.classes && GrowsFreely(options) && (options.alpha || options.solver != Solver::kAuto)) {
    SolveResult solved = SolveOutputWeights(job.context, units, rows, {terms, options.alpha, options.solver});
    trained.network = Network(units, std::move(solved.weights));
    trained.alpha = solved.alpha;
  }
}

Summary Summarize(const TrainingRows& rows, const Trained& trained, const Outputs& outputs, const FitOptions& options) {
  Summary summary{rows.rows(), trained.alpha, kNaN, kNaN, trained.method, trained.history};
  for (OptionInfo& option : DescribeOptions(options)) summary.options[option.name] = std::move(option.value);
  if (trained.held_out.empty() || rows.rows() == 1) return summary;

  const Sample& held = trained.held_rows;
  Matrix constant(held.rows(), held.targets.cols());
  const std::vector<Moments> moments = ColumnMoments(held.targets, held.weights);
  for (Index o = 0; o < constant.cols(); ++o) Fill(constant.Cols(o, 1), moments[o].mean);
  summary.validation_error = ErrorInUserUnits(outputs, trained.held_out, held);
  summary.baseline_error = ErrorInUserUnits(outputs, constant, held);
  return summary;
}

}  // namespace

FitResult Fit(const Table& inputs, const Table& targets, const FitOptions& options, std::span<const double> weights, const Context& context) {
  const double start = Now();
  CheckOptions(options);
  const bool grows = GrowsFreely(options) && !targets.columns.empty();
  FitOptions encoding = options;
  encoding.scale = options.scale || grows;  // Growth learns every width, so the scale is only its starting point.
  const TrainingRows rows = TrainingRows::Prepare(context, inputs, targets, weights, encoding);
  const Job job{context, rows.outputs().classifies(), options.fit_intercept, false, start + options.max_time.value_or(kInfinity)};
  Trained trained = grows ? Grow(job, rows, options) : FitClassic(job, rows, options);
  if (options.Places(Placement::kGrow) && !targets.columns.empty()) ApplyGrowthWeights(job, rows, options, trained);
  Outputs outputs = rows.outputs();
  outputs.link = trained.link;
  return {Model(rows.encoder(), trained.network, outputs, Summarize(rows, trained, outputs, options)), Now() - start};
}

FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options, std::span<const double> weights, const Context& context) {
  options.task = options.task.value_or(Task::kRegression);
  return Fit(Table::Borrow(inputs), Table::Borrow(targets, "y"), options, weights, context);
}

}  // namespace rbfnet
