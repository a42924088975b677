#include "rbfnet/training/fit.h"

#include "core/fail.h"
#include "solvers/solve.h"
#include "table/format_clues.h"
#include "table/interpret.h"
#include "training/assemble.h"
#include "training/classic.h"
#include "training/growth.h"
#include "training/memory.h"
#include "training/partitions.h"
#include "training/projection.h"
#include "training/targets.h"

namespace rbfnet {
namespace {

// Solves a grown network's weights again where the options ask for something else: a given
// ridge or solver, or cross-entropy for units that had to be placed the classic way.
void SolveAsAsked(const Job& job, const Population& population, const FitOptions& options,
                  Trained& trained) {
  const Units units = trained.network.units();
  const Terms terms = Terms::Of(trained.network.weights(), options.fit_intercept);
  if (job.classes && (options.alpha || trained.link != Link::kSoftmax)) {
    trained.alpha = options.alpha.value_or(trained.alpha / kLogitScale);
    trained.network = SolveLogits(job.context, population, units, terms, trained.alpha);
    trained.link = Link::kSoftmax;
    trained.sums = {};
  } else if (!job.classes && GrowsFreely(options) &&
             (options.alpha || options.solver != Solver::kAuto)) {
    Solved solved = Solve(job.context, {units, terms}, population, options.alpha, options.solver);
    trained.network = Network(units, std::move(solved.weights));
    trained.alpha = solved.alpha;
    trained.sums = std::move(solved.sums);
  }
}

FitMemory Remember(const Job& job, const TrainingRows& rows, Index all_rows, Trained& trained,
                   bool grown) {
  const Network& network = trained.network;

  FitMemory memory{rows.Head(FitMemory::Capacity(network)), all_rows,
                   rows.total_weight() / rows.rows() * all_rows, std::move(trained.sums)};
  memory.exact = memory.sums.rows > 0;
  // Growth's penalties are no ridge. This is that of weights about as large as the outputs.
  memory.damping = trained.link == Link::kSoftmax ? kLogitDamping : std::max(trained.alpha, 1e-10);
  if (grown && !job.classes)
    memory.damping = std::max(MeanLoss(job, network, memory.kept.Head(500)), 1e-10);
  return memory;
}

bool Grows(const FitOptions& options, const Batch& batch) {
  return GrowsFreely(options) && !batch.targets.columns.empty();
}

// `batch` is all the rows, or else the sample of a `survey` of the `partitions`.
FitResult FitBatch(const Context& context, const Batch& batch, const FitOptions& options,
                   double start, const Survey* survey = nullptr,
                   const Partitions* partitions = nullptr) {
  const bool grows = Grows(options, batch);
  FitOptions scaled = options;
  scaled.scale |= grows;  // Growth learns every width, so the scale is only its starting point.
  const TrainingRows rows = TrainingRows::Prepare(
      context, batch, scaled,
      survey != nullptr ? std::span(survey->moments) : std::span<const Moments>());
  Population population = Population::Of(rows);
  if (survey != nullptr) {
    population.rows = survey->rows;
    population.sum = [&](const Context& /*same*/, const Pass& pass) {
      return partitions->sum(rows.encoding(), pass);
    };
  }

  const Job job{context, rows.outputs().classifies(), options.fit_intercept, false,
                start + options.max_time.value_or(kInfinity)};
  Trained trained = (grows ? Grow : FitClassic)(job, rows, population, options);
  if (options.Places(Placement::kGrow) && !batch.targets.columns.empty())
    SolveAsAsked(job, population, options, trained);
  Model model = Assemble(context, rows.encoder(), rows.outputs(), rows, population.rows, trained,
                         AskedOptions(options), options.seed);
  auto memory =
      std::make_shared<const FitMemory>(Remember(job, rows, population.rows, trained, grows));
  return {std::move(model), Now() - start, std::move(memory)};
}

// Tells the plan what the sample shows each column to be. False if the survey already took them all
// for that.
bool CorrectKinds(const Survey& survey, const FitOptions& options, SurveyPlan& plan) {
  Vector weights;
  const auto [inputs, targets, borrowed] = survey.Representative(plan, weights);
  const ColumnKind target_kind = TaskOf(targets, options) == Task::kClassification
                                     ? ColumnKind::kCategory
                                     : ColumnKind::kNumber;
  bool corrected = false;
  for (const Table* table : {&inputs, &targets}) {
    for (const Column& column : table->columns) {
      const ColumnKind kind = table == &inputs ? InferKind(column, table->rows) : target_kind;
      const bool was_numbers_too = survey.moments[plan.kinds.size()].weight > 0;
      corrected |= column.has_levels() && (kind != ColumnKind::kCategory || was_numbers_too);
      plan.kinds.push_back(kind);
      plan.formats.push_back(FormatClues(column).Format());
    }
  }
  return corrected;
}

}  // namespace

FitResult FitPartitions(const Context& context, const Partitions& partitions,
                        const FitOptions& options) {
  const double start = Now();
  CheckOptions(options);
  SurveyPlan plan = SurveyPlan::For(context, options);
  Survey survey = partitions.survey(plan);
  if (survey.rows == 0)
    Fail("{}", survey.weightless_rows > 0 ? kAllWeightsZero : "the table has no rows");
  if (CorrectKinds(survey, options, plan)) {
    survey = {};
    survey = partitions.survey(plan);
  }
  Vector weights;
  const Batch sample = survey.Representative(plan, weights);
  return FitBatch(context, sample, options, start, survey.complete() ? nullptr : &survey,
                  &partitions);
}

FitResult Fit(const Batches& batches, const FitOptions& options, const Context& context) {
  return FitPartitions(context, Partitions::Of(context, batches), options);
}

FitResult Fit(const Table& inputs, const Table& targets, const FitOptions& options,
              std::span<const double> weights, const Context& context) {
  CheckOptions(options);
  const Batch batch{inputs, targets, weights};
  if (inputs.rows <= SurveyPlan::For(context, options)
                         .SampleRows(std::ssize(inputs.columns) + std::ssize(targets.columns))) {
    return FitBatch(context, batch, options, Now());
  }
  return Fit([&](const auto& visit) { visit(batch); }, options, context);
}

FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options,
              std::span<const double> weights, const Context& context) {
  options.task = options.task.value_or(Task::kRegression);
  return Fit(Table::Borrow(inputs), Table::Borrow(targets, "y"), options, weights, context);
}

}  // namespace rbfnet
