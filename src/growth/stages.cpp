#include "growth/stages.h"

#include "core/format.h"
#include "core/machine.h"
#include "growth/blend.h"
#include "rbfnet/loss/errors.h"

namespace rbfnet {
namespace {

constexpr double kWorthwhile = 0.985;  // More units have to cut the loss by this factor.
constexpr double kSlowHorizon =
    2;  // Normalized units cost most, and keep up a trend for only so many stages.
constexpr int kRelocations = 2;
constexpr Index kHistoryRows = 500;  // For the training error, which decides nothing.

// A stall usually means that the units have begun to fit noise.
void Restrain(MinibatchOptions& options) {
  options.sparsity *= 2.5;
  options.jitter = std::min(2 * options.jitter, 0.2);
  options.dropout = std::min(options.dropout + 0.05, 0.2);
}

GrownStage Judge(const Contest& contest, const Recipe& recipe,
                 std::vector<TrainedNetwork> of_folds) {
  const auto& [training, folds, outputs, options, spike_loss] = contest;
  GrownStage stage{recipe, std::move(of_folds)};
  for (const HeldPart part : std::span(folds.parts).first(stage.of_folds.size()))
    stage.held_out.Append(
        stage.of_folds[part.fold].network.Predict(training.context, folds.InputsOf(part)));
  const Sample held = folds.held.Head(stage.held_out.rows());
  stage.row_losses =
      BlendOutputs(training, std::vector<MatrixView>{stage.held_out}, held).row_losses;

  const Network& first = stage.of_folds[0].network;
  const Sample seen = folds.training[0].Head(kHistoryRows);
  stage.errors = {first.units().count(),
                  ErrorInUserUnits(outputs, first.Predict(training.context, seen.inputs), seen),
                  ErrorInUserUnits(outputs, stage.held_out, held)};
  stage.meets_target = options.target_error && contest.MeetsTarget(first, folds.training[0]) &&
                       contest.MeetsTarget(first, folds.held.Head(folds.parts[0].count));
  return stage;
}

double Forecast(const Recipe& recipe, Index units, double loss, double loss_before) {
  const double stages_left = std::log(1.0 * recipe.max_units / units) / std::log(recipe.growth);
  const bool slow = recipe.minibatch && recipe.normalize;
  return loss /
         std::pow(loss_before / loss, slow ? std::min(stages_left, kSlowHorizon) : stages_left + 1);
}

// Takes a recipe through its stages on some of the folds.
class Climb {
 public:
  Climb(const Contest& contest, Recipe recipe, Index folds)
      : contest_(contest), recipe_(std::move(recipe)) {
    trainers_.reserve(folds);
    for (Index f = 0; f < folds; ++f)
      trainers_.emplace_back(contest.training, contest.folds.training[f], recipe_,
                             contest.options.seed, f);
  }

  // It gives up when its forecast is over the `hurdle()`. The first fold takes its networks from
  // the `heat`, as far as that went.
  std::vector<GrownStage> Run(const std::function<double()>& hurdle,
                              std::span<const GrownStage> heat = {}) {
    double best_loss = kInfinity;
    Index units = recipe_.first_units;
    for (int stalls = 0, relocations = 0;;) {
      GrownStage& stage = AddStage(units, relocations > 0, heat);
      const double loss =
          Sum(stage.row_losses) /
          Sum(std::span(contest_.folds.held.weights).first(stage.row_losses.size()));
      // The trend is trusted for one stage more.
      const bool outrun = std::min(Square(loss) / best_loss, best_loss) > contest_.LossNearSpikes();
      if (loss < kWorthwhile * best_loss || stages_.size() == 1) {
        stage.forecast = Forecast(recipe_, units, loss, best_loss);
        best_loss = loss;
        stalls = 0;
      } else {
        ++stalls;
        if (recipe_.normalize) stage.forecast = best_loss;
        if (recipe_.minibatch) Restrain(*recipe_.minibatch);
      }
      const bool full =
          units == recipe_.max_units && (!recipe_.relocates || ++relocations > kRelocations);
      if (full || stalls >= recipe_.patience) stage.forecast = best_loss;
      if (full || stage.meets_target || stalls >= recipe_.patience || stage.forecast > hurdle() ||
          outrun || contest_.training.context.OutOfTime())
        return std::move(stages_);
      units = std::clamp(static_cast<Index>(recipe_.growth * units),
                         std::min(units + 1, recipe_.max_units), recipe_.max_units);
    }
  }

 private:
  GrownStage& AddStage(Index units, bool relocate, std::span<const GrownStage> heat) {
    const Context& context = contest_.training.context;
    context.Progress(Format("{}, {} units", recipe_.description, units),
                     std::log1p(units) / std::log1p(recipe_.max_units + 1));
    std::vector<std::unique_ptr<TrainedNetwork>> trained(trainers_.size());
    if (stages_.size() < heat.size())
      trained[0] = std::make_unique<TrainedNetwork>(heat[stages_.size()].of_folds[0]);
    context.ParallelFor(std::ssize(trained), [&](Index f) {
      if (trained[f]) return;
      trained[f] = std::make_unique<TrainedNetwork>(
          stages_.empty() ? trainers_[f].Begin(contest_.options.basis)
                          : trainers_[f].Advance(stages_.back().of_folds[f], units, relocate));
    });
    std::vector<TrainedNetwork> of_folds;
    of_folds.reserve(trained.size());
    for (const auto& network : trained) of_folds.push_back(*network);
    return stages_.emplace_back(Judge(contest_, recipe_, std::move(of_folds)));
  }

  const Contest& contest_;
  Recipe recipe_;  // The trainers see its penalties change.
  std::vector<Trainer> trainers_;
  std::vector<GrownStage> stages_;
};

}  // namespace

bool Contest::MeetsTarget(const Network& network, const Sample& rows) const {
  if (!options.target_error) return false;
  Matrix values = network.Predict(training.context, rows.inputs);
  if (!outputs.classifies())
    return ErrorInUserUnits(outputs, values, rows) <= *options.target_error;
  outputs.Apply(values);
  return ErrorOf(values, rows.targets, rows.weights, false) <= *options.target_error;
}

const GrownStage& RecipeRun::Best(std::span<const Index> judges) const {
  const GrownStage* best = &stages.front();
  for (const GrownStage& stage : stages) {
    if (stage.meets_target || LossOn(stage, judges) < kWorthwhile * LossOn(*best, judges))
      best = &stage;
  }
  return *best;
}

RecipeRun RunRecipe(const Contest& contest, const Recipe& recipe,
                    const std::function<Hurdles()>& hurdles) {
  const double start = Now();
  RecipeRun run;
  if (recipe.runs_heat && contest.folds.count() > 1)
    run.heat = Climb(contest, recipe, 1).Run([&] { return hurdles().heat; });
  if (run.heat.empty() || run.heat.back().forecast <= hurdles().heat)
    run.stages = Climb(contest, recipe, contest.folds.count())
                     .Run([&] { return hurdles().forecast; }, run.heat);
  run.seconds = Now() - start;
  return run;
}

}  // namespace rbfnet
