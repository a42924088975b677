// Smooth functions of few rows: a Gaussian process with a width for each input.
#include "growth/recipe.h"

namespace rbfnet {

Recipe TiedRecipe(const TableShape& shape) {
  constexpr Index kMostInputs = 400;
  constexpr Index kMostStepCost = 150'000'000;
  return {.description = "tied widths",
          .allowed = shape.allows_plain(),
          .suits = shape.rows <= kProjectedRows && shape.inputs <= kMostInputs &&
                   shape.rows * Square(shape.usual_units() + shape.inputs) <= kMostStepCost,
          .turn = 10,
          .start = Recipe::Start::kTied,
          .terms = {.linear = true},
          .first_units = shape.usual_units(),
          .max_units = shape.usual_units(),
          .patience = 0};
}

}  // namespace rbfnet
