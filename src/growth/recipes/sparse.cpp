// Thresholds and interactions among irrelevant inputs, as in business tables.
#include "growth/recipe.h"

namespace rbfnet {

Recipe SparseRecipe(const TableShape& shape) {
  return {.description = "sparse rules",
          .allowed = shape.allows_plain(),
          .turn = 5,
          .start = Recipe::Start::kFlat,
          .terms = {.linear = true},
          .first_units = shape.large() ? 32 : 8,
          .max_units = shape.usual_units(),
          .sparse_units = true,
          .minibatch = {{.passes = 6,
                         .min_steps = shape.classes ? 350 : 700,
                         .sparsity = 0.06,
                         .ridge = 0.2,
                         .decay = 0.01,
                         .dropout = shape.classes ? 0.05 : 0}}};
}

}  // namespace rbfnet
