// Runs the recipes side by side, and stops those that cannot win.
#pragma once

#include "growth/stages.h"

namespace rbfnet {

struct RaceResult {
  std::vector<RecipeRun> runs;
  std::vector<Candidate> lost_heats;
};

/// The result is that of running them in turn, each against the best before it, whatever the
/// threads. If `will_blend`, a plain recipe goes on while it may still add to a blend.
RaceResult Race(const Contest& contest, std::span<const Recipe> recipes, bool will_blend);

/// The stage of least loss on these held rows, or if some meet the target, the smallest of those.
const GrownStage& Winner(std::span<const RecipeRun> runs, std::span<const Index> judges);

}  // namespace rbfnet
