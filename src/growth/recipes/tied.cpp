// Smooth functions of few rows: a Gaussian process with a width for each input.
#include "growth/recipe.h"

namespace rbfnet {

Recipe TiedRecipe(const TableShape& shape) {
  constexpr Index kMostInputs = 400;
  constexpr Index kMostStepCost = 150'000'000;
  // Many inputs make each step slow. They, and labels, leave no fine detail for more units to
  // catch.
  const Index units = shape.inputs > 30 || shape.classes ? 48 : shape.usual_units();
  return {.description = "tied widths",
          .allowed = shape.allows_plain(),
          .suits = shape.rows <= kProjectedRows && shape.inputs <= kMostInputs &&
                   shape.rows * Square(shape.usual_units() + shape.inputs) <= kMostStepCost,
          .turn = 10,
          .start = Recipe::Start::kTied,
          .terms = {.linear = true},
          .first_units = units,
          .max_units = units,
          .patience = 0};
}

}  // namespace rbfnet
