// Simulations and other nearly exact data, where a few well-placed planes reach many digits.
#include "growth/recipe.h"

namespace rbfnet {

Recipe ProjectionRecipe(const TableShape& shape) {
  constexpr Index kMostFeatures = 200;  // A step costs rows * features^2.
  const Index most =
      std::min(kMostFeatures, shape.rows / 2) / (shape.allows_slopes ? 1 + shape.inputs : 1);
  return {.description = "variable projection",
          .suits = !shape.classes && 2 * (1 + shape.inputs) <= kMostFeatures,
          .turn = 60,
          // On many rows, minibatches do as well unless the data is nearly exact.
          .only_below_loss = shape.rows > kProjectedRows ? 0.003 : 0.03,
          .normalize = true,
          .terms = {.slopes = shape.allows_slopes},
          .first_units = 2,
          .max_units = std::clamp<Index>(most, 2, 64),
          .growth = 1.5};
}

}  // namespace rbfnet
