// Runs one recipe: train, validate, drop idle units, insert more, and again.
#pragma once

#include "training/folds.h"
#include "training/projection.h"
#include "training/recipe.h"

namespace rbfnet {

/// A recipe at its best stage.
struct Candidate {
  Recipe recipe;
  std::vector<Projected> members = {};  ///< One for each fold.
  Matrix held_out = {};                 ///< Their outputs on Folds::held.
  double loss = kInfinity;              ///< The mean on those rows, once calibrated.
  bool meets_target = false;
  std::vector<Stage> history = {};
  double hope = 0;  ///< The loss that its trend would reach with all the units allowed.
};

struct GrowthGoal {
  const Outputs& outputs;  ///< For errors in the user's units.
  Basis basis = Basis::kGaussian;
  std::optional<double> target_error = {};
  std::uint64_t seed = 0;

  bool IsMet(const Job& job, const Network& network, const Sample& rows) const;
};

/// The candidate as it stood after each stage. It gives up once its hope is over `rival_loss()`.
std::vector<Candidate> GrowCandidate(const Job& job, const Folds& folds, Recipe recipe,
                                     const GrowthGoal& goal,
                                     const std::function<double()>& rival_loss);

/// The first stage alone, with nothing held out.
Projected TrainUnvalidated(const Job& job, const Sample& rows, const Recipe& recipe,
                           const GrowthGoal& goal);

/// One network, trained on to convergence on all of `rows`.
Projected Polish(const Job& job, const Sample& rows, const Candidate& candidate,
                 const GrowthGoal& goal);

}  // namespace rbfnet
