// Runs one recipe on every fold: train, validate, drop idle units, insert more, and again.
#pragma once

#include "growth/trainer.h"
#include "rbfnet/validation/summary.h"
#include "validation/folds.h"

namespace rbfnet {

/// What all the recipes of one fit share. It borrows everything.
struct Contest {
  const Training& training;
  const Folds& folds;
  const Outputs& outputs;  ///< For errors in the user's units.
  const FitOptions& options;
  double spike_loss = kInfinity;  ///< The mean loss that spikes are expected to reach afterward.

  /// Spikes gain a little from a small smooth network beneath them, and no more from a large one
  /// unless its loss is under this.
  double LossNearSpikes() const { return 1.1 * spike_loss; }

  bool MeetsTarget(const Network& network, const Sample& rows) const;
};

/// A recipe at one size.
struct GrownStage {
  Recipe recipe;  ///< With the penalties as they then stood.
  std::vector<TrainedNetwork> of_folds = {};
  Matrix held_out = {};    ///< Their outputs on Folds::held.
  Vector row_losses = {};  ///< Of those outputs at their best temperature, times the weights.
  Stage errors = {};
  bool meets_target = false;

  /// The mean loss that the trend would reach with all the units allowed; after a stall, the best
  /// so far, or zero if more restraint may help.
  double forecast = 0;
};

struct RecipeRun {
  std::vector<GrownStage> stages;
  double seconds = 0;

  /// Its stages on the first fold alone, if it had to run a heat. If it lost that, it has no
  /// others.
  std::vector<GrownStage> heat = {};

  /// The last stage that was worth its units, as these held rows see it.
  const GrownStage& Best(std::span<const Index> judges) const;
};

/// The mean losses that a run must be on course for: on all the held rows, and in a heat on those
/// of the first fold.
struct Hurdles {
  double forecast = kInfinity;
  double heat = kInfinity;
};

/// The run gives up at the first of the `hurdles()` that it fails.
RecipeRun RunRecipe(const Contest& contest, const Recipe& recipe,
                    const std::function<Hurdles()>& hurdles);

inline double LossOn(const GrownStage& stage, std::span<const Index> judges) {
  return Sum(Take(stage.row_losses, judges));
}

}  // namespace rbfnet
