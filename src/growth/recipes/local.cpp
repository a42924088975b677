// Class boundaries that only near neighbours can follow.
#include "growth/recipe.h"

namespace rbfnet {

Recipe LocalRecipe(const TableShape& shape) {
  return {.description = "local units",
          .allowed = shape.allows_plain(),
          .suits = shape.classes && !shape.large(),
          .turn = 50,
          .start = Recipe::Start::kTiles,
          .width = 0.8,
          .first_units = std::min(shape.usual_units(), shape.rows / 2),
          .max_units = shape.usual_units(),
          .patience = 0,
          .minibatch = {
              {.rate = 0.02, .weight_gain = 3, .decay = 0.02, .cohesion = 0.3, .jitter = 0.1}}};
}

}  // namespace rbfnet
