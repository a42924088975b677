// Many rows: units share out the space, each with a plane.
#include "growth/recipe.h"

namespace rbfnet {

Recipe LocalLinearRecipe(const TableShape& shape) {
  constexpr Index kMostInputs = 32;  // Past this, a plane for each unit is too much to learn.
  constexpr Index kMostSlopes = 16'000;
  return {.description = "local linear models",
          .allowed = shape.allows_slopes,
          .suits = (shape.rows > kProjectedRows || !shape.allows_plain()) &&
                   (shape.inputs <= kMostInputs || !shape.allows_constants),
          .turn = 20,
          .width = 0.5,
          .normalize = true,
          .terms = {.slopes = true},
          .first_units = 16,
          .max_units = std::clamp<Index>(kMostSlopes / (shape.inputs * shape.outputs), 8, 128),
          .minibatch = {{.passes = 30,
                         .min_steps = 700,
                         .sparsity = 0.03,
                         .ridge = shape.classes ? 0 : 0.03,
                         .decay = 0.03,
                         .cohesion = 0.02,
                         .jitter = shape.classes ? 0.1 : 0.02}}};
}

}  // namespace rbfnet
