// The mean, for tables that hold nothing to learn.
#include "growth/recipe.h"

namespace rbfnet {

Recipe ConstantRecipe(const TableShape& /*shape*/) {
  return {.description = "a constant", .baseline = true, .start = Recipe::Start::kFlat};
}

}  // namespace rbfnet
