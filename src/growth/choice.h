// Which stages of which recipes make the model, as some of the held rows see it.
#pragma once

#include "growth/stages.h"

namespace rbfnet {

struct Choice {
  struct Member {
    const GrownStage* stage = nullptr;
    double factor = 1;  ///< On its outputs.
  };

  std::vector<Member> members;  ///< The largest first.
  bool blended = false;         ///< Whether the folds' networks are averaged, not trained on.
  double mean_loss = 0;

  /// `judges` are positions in Folds::held. Only their targets have a say.
  static Choice Of(const Contest& contest, std::span<const RecipeRun> runs,
                   std::span<const Index> judges, bool may_blend);

  double ShareOf(const GrownStage& stage) const;

  /// The members' networks of these folds, added up.
  Network Average(std::span<const Index> folds) const;

  std::string Describe() const;
};

}  // namespace rbfnet
