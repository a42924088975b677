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
  const auto& [training, folds, outputs, options] = contest;
  GrownStage stage{recipe, std::move(of_folds)};
  for (const HeldPart part : folds.parts)
    stage.held_out.Append(
        stage.of_folds[part.fold].network.Predict(training.context, folds.InputsOf(part)));
  stage.row_losses =
      BlendOutputs(training, std::vector<MatrixView>{stage.held_out}, folds.held).row_losses;

  const Network& first = stage.of_folds[0].network;
  const Sample seen = folds.training[0].Head(kHistoryRows);
  stage.errors = {first.units().count(),
                  ErrorInUserUnits(outputs, first.Predict(training.context, seen.inputs), seen),
                  ErrorInUserUnits(outputs, stage.held_out, folds.held)};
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

// Trains the folds that have no network yet, side by side.
std::vector<TrainedNetwork> Completed(const Context& context,
                                      std::vector<std::unique_ptr<TrainedNetwork>> trained,
                                      const std::function<TrainedNetwork(Index)>& train) {
  context.ParallelFor(std::ssize(trained), [&](Index f) {
    if (!trained[f]) trained[f] = std::make_unique<TrainedNetwork>(train(f));
  });
  std::vector<TrainedNetwork> all;
  all.reserve(trained.size());
  for (const auto& network : trained) all.push_back(*network);
  return all;
}

void RunHeat(const Contest& contest, const Network& network, RecipeRun& run) {
  const Sample held = contest.folds.held.Head(contest.folds.parts[0].count);
  const Matrix outputs = network.Predict(contest.training.context, held.inputs);
  run.heat = {network.units().count(), kNaN, ErrorInUserUnits(contest.outputs, outputs, held)};
  run.heat_loss =
      Sum(BlendOutputs(contest.training, std::vector<MatrixView>{outputs}, held).row_losses);
}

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

RecipeRun RunRecipe(const Contest& contest, Recipe recipe,
                    const std::function<Hurdles()>& hurdles) {
  const double start = Now();
  const auto& [training, folds, outputs, options] = contest;
  const Context& context = training.context;
  std::vector<Trainer> trainers;
  trainers.reserve(folds.count());
  for (Index f = 0; f < folds.count(); ++f)
    trainers.emplace_back(training, folds.training[f], recipe, options.seed, f);

  RecipeRun run;
  double best_loss = kInfinity;
  Index units = recipe.first_units;
  for (int stalls = 0, relocations = 0;;) {
    context.Progress(Format("{}, {} units", recipe.description, units),
                     std::log1p(units) / std::log1p(recipe.max_units + 1));
    std::vector<std::unique_ptr<TrainedNetwork>> trained(folds.count());
    if (recipe.patience == 0 && !recipe.baseline && folds.count() > 1) {
      trained[0] = std::make_unique<TrainedNetwork>(trainers[0].Begin(options.basis));
      RunHeat(contest, trained[0]->network, run);
      if (run.heat_loss > hurdles().heat) break;
    }
    std::vector<TrainedNetwork> of_folds = Completed(context, std::move(trained), [&](Index f) {
      return run.stages.empty()
                 ? trainers[f].Begin(options.basis)
                 : trainers[f].Advance(run.stages.back().of_folds[f], units, relocations > 0);
    });
    GrownStage& stage = run.stages.emplace_back(Judge(contest, recipe, std::move(of_folds)));

    const double loss = Sum(stage.row_losses) / Sum(folds.held.weights);
    if (loss < kWorthwhile * best_loss || run.stages.size() == 1) {
      stage.forecast = Forecast(recipe, units, loss, best_loss);
      best_loss = loss;
      stalls = 0;
    } else {
      ++stalls;
      if (recipe.normalize) stage.forecast = best_loss;
      if (recipe.minibatch) Restrain(*recipe.minibatch);
    }
    const bool full =
        units == recipe.max_units && (!recipe.relocates || ++relocations > kRelocations);
    if (full || stage.meets_target || stalls >= recipe.patience ||
        stage.forecast > hurdles().forecast || context.OutOfTime())
      break;
    units = std::clamp(static_cast<Index>(recipe.growth * units),
                       std::min(units + 1, recipe.max_units), recipe.max_units);
  }
  run.seconds = Now() - start;
  return run;
}

}  // namespace rbfnet
