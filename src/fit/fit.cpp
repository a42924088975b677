#include "rbfnet/training/fit.h"

#include <ranges>

#include "core/fail.h"
#include "core/machine.h"
#include "fit/assemble.h"
#include "fit/fit_partitions.h"
#include "fit/memory.h"
#include "growth/apart.h"
#include "growth/growth.h"
#include "growth/pilot.h"
#include "induction/induction.h"
#include "optimize/weights.h"
#include "placement/classic.h"
#include "process/process.h"
#include "process/surrogate.h"
#include "rbfnet/loss/errors.h"
#include "rows/groups.h"

namespace rbfnet {
namespace {

FitMemory Remember(const Context& context, const TrainingRows& rows, const Population& population,
                   const FitOptions& options, Trained& trained) {
  const Network& network = trained.fit.network();
  const double mean_weight = rows.total_weight() / rows.rows();
  FitMemory memory{.kept = rows.Head(FitMemory::Capacity(network)),
                   .rows = population.rows,
                   .total_weight = mean_weight * population.rows,
                   .sums = std::move(trained.sums),
                   .class_factors = rows.encoding().class_factors};
  memory.kept.groups.clear();
  if (rows.has_gradients()) memory.gradients = rows.Gradients();
  if (!AllFinite(memory.kept.targets)) {  // The model's own answers fill the gaps.
    Matrix answers = network.Predict(context, memory.kept.inputs);
    rows.outputs().ToScaledAnswers(answers);
    for (auto&& [target, answer] : std::views::zip(memory.kept.targets.flat(), answers.flat()))
      target = std::isnan(target) ? answer : target;
  }
  memory.placed_units.assign(memory.kept.rows(), TargetsPlaceUnits(options) ? 1 : 0);
  memory.exact = memory.sums.rows > 0;
  if (trained.link == Link::kSoftmax) {
    memory.damping = mean_weight * kLogitDamping;
  } else if (GrowsFreely(options) && !rows.outputs().names.empty()) {
    // partial_fit needs a ridge, but a grown network was trained under other penalties. With a
    // prior of unit variance on the weights, the matching ridge is the noise variance: the mean
    // loss.
    memory.damping =
        mean_weight *
        std::max(MakeLoss(rows.outputs().loss)->Mean(context, network, memory.kept.Head(500)),
                 1e-10);
  } else {
    memory.damping = std::max(trained.summary.alpha, 1e-10 * mean_weight);
  }
  return memory;
}

// A target that is never negative, but would now and then be predicted so, stops at its least
// value.
Vector FloorsFor(const TrainingRows& rows, const Survey* survey, const HeldOut& held_out,
                 bool is_process) {
  constexpr double kOftenEnough = 0.02;
  const double far_enough = is_process ? 0 : 0.005;  // Near its runs, a process errs by far less.
  const Outputs& outputs = rows.outputs();
  Vector floors(held_out.outputs.cols(), -kInfinity);
  for (Index o = 0; o < std::ssize(floors); ++o) {
    const auto answer = [&](double scaled) { return outputs.shift[o] + outputs.scale[o] * scaled; };
    const Vector predicted(std::from_range, Matrix(held_out.outputs.Cols(o, 1)).flat());
    if (answer(Quantile(predicted, kOftenEnough)) >= -far_enough * outputs.scale[o]) continue;
    const double least = rows.encoding().Bounded(
        o, survey != nullptr ? std::span(survey->moments).last(floors.size())[o].low
                             : rows.LeastTarget(o));
    if (least >= 0) floors[o] = is_process ? 0 : least;  // A simulator may go below its lowest run.
  }
  return std::ranges::any_of(floors, [](double floor) { return floor >= 0; }) ? floors : Vector();
}

Trained Train(const Context& context, const TrainingRows& rows, const Population& population,
              const FitOptions& options) {
  const bool may_part =
      !options.InducesRules() && CanGrowApart(options, std::ssize(rows.outputs().names));
  if (!may_part) rows.RequireFullTargets();
  if (options.InducesRules()) return InduceRules(context, rows, options);
  if (may_part && (rows.HasTargetGaps() ||
                   (options.IsDefaultMethod() && NoisesDiffer(context, rows, options.seed))))
    return GrowApart(context, rows, options);
  const bool grows = GrowsFreely(options) && !rows.outputs().names.empty();
  return (grows ? Grow : FitClassic)(context, rows, population, options);
}

// The better of the two, with the candidates of both. The process gives the deviations either way.
Trained BetterOf(Trained grown, Surrogate surrogate, const Outputs& outputs) {
  const auto& [held, held_out] = grown.fit.held_out();
  const bool keeps = held.rows() == 0 ||
                     surrogate.trained.summary.candidates[0].validation_error <
                         surrogate.benefit_of_doubt * ErrorInUserUnits(outputs, held_out, held);
  Trained& winner = keeps ? surrogate.trained : grown;
  for (Candidate loser : (keeps ? grown : surrogate.trained).summary.candidates) {
    loser.share = 0;
    winner.summary.candidates.push_back(std::move(loser));
  }
  const Posterior& posterior = *surrogate.trained.posterior;
  winner.posterior =
      std::make_shared<const Posterior>(posterior.input_map, posterior.processes, keeps);
  return std::move(winner);
}

// `batch` is all the rows, or else the sample of a `survey` of the `partitions`.
FitResult FitBatch(const Context& context, const Batch& batch, const FitOptions& options,
                   const Survey* survey = nullptr, const Partitions* partitions = nullptr) {
  const bool grows = GrowsFreely(options) && !batch.targets.columns.empty();
  if (!grows && !options.recipes.empty()) {
    Fail<InvalidOption>(
        "recipes belong to growth, which needs a target, a decaying basis, and centers, widths and "
        "refine at their defaults");
  }
  if (!grows && options.InducesRules())
    Fail<InvalidOption>("max_conditions and monotonic_cst need a target");
  if (survey != nullptr && NeedsProcess(options, false)) FailTooManyForProcess();
  FitOptions scaled = options;
  scaled.scale |= grows;  // Growth learns every width, so the scale is only its starting point.
  TrainingRows rows = TrainingRows::Learn(
      context, batch, scaled,
      survey != nullptr ? std::span(survey->moments) : std::span<const Moments>());
  Population population = Population::Of(rows);
  if (survey != nullptr) {
    population.rows = survey->rows;
    population.sum = [&](const Context& /*same*/, const Pass& pass) {
      return partitions->sum(rows.encoding(), pass);
    };
  }

  const std::optional<Surrogate> surrogate =
      survey == nullptr ? TrySurrogate(context, rows, options) : std::nullopt;
  Trained trained = [&] {
    if (surrogate && std::isinf(surrogate->benefit_of_doubt)) return surrogate->trained;
    rows = AfterPilots(context, std::move(rows), options);
    Trained other = Train(context, rows, population, options);
    return surrogate ? BetterOf(std::move(other), *surrogate, rows.outputs()) : other;
  }();
  const bool is_process = trained.posterior && trained.posterior->is_network;
  if (is_process) rows.SetInputMap(trained.posterior->input_map);
  trained.summary.rows = survey != nullptr ? survey->rows : rows.distinct_rows();
  DescribeRequest(batch, options, trained.summary);
  Encoding encoding = rows.encoding();
  if (options.TriesSpikes() && trained.link == Link::kIdentity)
    encoding.outputs.floors = FloorsFor(rows, survey, trained.fit.held_out(), is_process);
  Model model = Assemble(context, encoding, rows, trained, options);
  return {std::move(model), 0,
          std::make_shared<const FitMemory>(Remember(context, rows, population, options, trained))};
}

FitResult Timed(const Context& context, const FitOptions& options,
                const std::function<FitResult()>& work) {
  CheckOptions(options);
  const double start = Now();
  const Context::TimeLimit limit(context, options.max_time.value_or(kInfinity));
  FitResult fit = work();
  fit.seconds = Now() - start;
  return fit;
}

}  // namespace

FitResult FitPartitions(const Context& context, const Partitions& partitions,
                        const FitOptions& options) {
  return Timed(context, options, [&] {
    SurveyPlan plan = SurveyPlan::For(context, options);
    Survey survey = partitions.survey(plan);
    if (survey.rows == 0)
      Fail("{}", survey.weightless_rows > 0 ? kAllWeightsZero : "the table has no rows");
    if (survey.CorrectKinds(options, plan)) {
      survey = {};
      survey = partitions.survey(plan);
    }
    Vector weights;
    const Batch sample = survey.Representative(plan, weights);
    return FitBatch(context, sample, options, survey.complete() ? nullptr : &survey, &partitions);
  });
}

FitResult Fit(const Batches& batches, const FitOptions& options, const Context& context) {
  return FitPartitions(context, Partitions::Of(context, batches), options);
}

FitResult Fit(const Batch& batch, const FitOptions& options, const Context& context) {
  CheckBatch(batch);
  const Index columns = std::ssize(batch.inputs.columns) + std::ssize(batch.targets.columns);
  if (batch.inputs.rows > SurveyPlan::For(context, options).SampleRows(columns))
    return Fit([&](const auto& visit) { visit(batch); }, options, context);
  return Timed(context, options, [&] {
    return FitBatch(context,
                    options.validation == Validation::kTime ? WithPositions(batch, 0) : batch,
                    options);
  });
}

FitResult Fit(const Table& inputs, const Table& targets, const FitOptions& options,
              std::span<const double> weights, const Context& context) {
  return Fit(Batch{inputs, targets, weights}, options, context);
}

FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options,
              std::span<const double> weights, const Context& context) {
  options.task = options.task.value_or(Task::kRegression);
  return Fit(Table::Borrow(inputs), Table::Borrow(targets, "y"), options, weights, context);
}

}  // namespace rbfnet
