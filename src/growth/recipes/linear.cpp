// A ridge regression, or for classes a logistic one.
#include "growth/recipe.h"

namespace rbfnet {

Recipe LinearRecipe(const TableShape& shape) {
  constexpr Index kMostExactOperations = 1'000'000'000;
  // Without an intercept in the user's units, the slopes belong to the flat unit.
  Recipe recipe{.description = "a linear model",
                .baseline = true,
                .turn = 1,
                .start = Recipe::Start::kFlat,
                .terms = {.slopes = !shape.intercept && shape.allows_slopes, .linear = true}};
  const Index features = shape.intercept ? std::min(shape.inputs, shape.rows) : shape.inputs;
  if (std::max(shape.rows, features) * Square(features) > kMostExactOperations)
    recipe.minibatch = {.passes = 5, .min_steps = 500, .rate = 0.003, .ridge = 1};
  return recipe;
}

}  // namespace rbfnet
