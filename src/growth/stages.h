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

  /// The mean loss that the trend would reach with all the units allowed; zero after a stall.
  double forecast = 0;
};

struct RecipeRun {
  std::vector<GrownStage> stages;
  double seconds = 0;

  /// The last stage that was worth its units, as these held rows see it.
  const GrownStage& Best(std::span<const Index> judges) const;
};

/// The run gives up once its forecast is over `loss_to_beat()`.
RecipeRun RunRecipe(const Contest& contest, Recipe recipe,
                    const std::function<double()>& loss_to_beat);

inline double LossOn(const GrownStage& stage, std::span<const Index> judges) {
  return Sum(Take(stage.row_losses, judges));
}

}  // namespace rbfnet
