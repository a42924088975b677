// Many rows: units share out the space, each with a constant.
#include "growth/recipe.h"

namespace rbfnet {

Recipe PartitionRecipe(const TableShape& shape) {
  return {.description = "a soft partition",
          .allowed = shape.allows_constants && shape.normalize != false,
          .suits = shape.rows > kProjectedRows || !shape.allows_plain(),
          .turn = 30,
          .width = 0.5,
          .normalize = true,
          .first_units = 32,
          .max_units = shape.usual_units(),
          .minibatch = {{.passes = 24,
                         .min_steps = 700,
                         .weight_gain = 3,
                         .sparsity = 0.03,
                         .ridge = shape.classes ? 0 : 0.03,
                         .decay = 0.03,
                         .cohesion = 0.02,
                         .dropout = 0.03,
                         .jitter = shape.classes ? 0.1 : 0.02}}};
}

}  // namespace rbfnet
