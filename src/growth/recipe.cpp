#include "growth/recipe.h"

#include <ranges>

#include "core/fail.h"
#include "rbfnet/centers/clustering.h"
#include "table/text.h"

namespace rbfnet {

namespace {

const std::map<std::string, RecipeMaker*>& Makers() {
  static const std::map<std::string, RecipeMaker*> makers = {
      {"constant", ConstantRecipe},   {"linear", LinearRecipe},
      {"local", LocalRecipe},         {"local_linear", LocalLinearRecipe},
      {"partition", PartitionRecipe}, {"projection", ProjectionRecipe},
      {"sparse", SparseRecipe},       {"tied", TiedRecipe},
  };
  return makers;
}

// Holds a recipe to the user's options, and to `most_units`.
void Restrict(Recipe& recipe, const FitOptions& options, Index most_units) {
  recipe.normalize = options.normalize.value_or(recipe.normalize);
  recipe.terms.intercept = options.fit_intercept;
  recipe.terms.linear &= options.fit_intercept;
  if (!options.recipes.empty()) recipe.only_below_loss = kInfinity;
  // Beside spikes, the recipes of normalized units seldom matter.
  recipe.runs_heat = options.recipes.empty() && !recipe.baseline &&
                     (recipe.patience == 0 || (recipe.normalize && options.TriesSpikes()));
  // Minibatches go on past their usual limit if the user allows more.
  const bool extends = recipe.minibatch && recipe.max_units > 1 && options.unit_count;
  recipe.max_units = extends ? most_units : std::min(recipe.max_units, most_units);
  recipe.relocates = recipe.max_units == options.unit_count && recipe.max_units > 1;
  recipe.first_units = std::clamp<Index>(
      options.target_error && recipe.patience > 0 ? 2 : recipe.first_units, 1, recipe.max_units);
}

}  // namespace

std::vector<Recipe> RecipesFor(const Sample& rows, bool classes, const FitOptions& options) {
  for (const std::string& name : options.recipes) {
    if (name == kSpikesRecipe && !options.TriesSpikes())
      Fail<InvalidOption>(
          "the recipe 'spikes' cannot keep to normalize, consequent, alpha, solver and "
          "fit_intercept as they are given");
    if (name == kSpikesRecipe || Makers().contains(name)) continue;
    Fail<InvalidOption>("there is no recipe {}; the recipes are {}, 'spikes' and 'process'",
                        Quoted(name),
                        QuotedList(std::vector(std::from_range, std::views::keys(Makers()))));
  }
  const TableShape shape{.rows = rows.rows(),
                         .inputs = rows.inputs.cols(),
                         .outputs = rows.targets.cols(),
                         .classes = classes,
                         .intercept = options.fit_intercept,
                         .allows_constants = options.consequent != Consequent::kLinear,
                         .allows_slopes = options.consequent != Consequent::kConstant,
                         .normalize = options.normalize};
  const Index most_units =
      DistinctRows(rows.inputs, options.unit_count.value_or(kMaxGrownUnits)).rows();
  std::vector<Recipe> recipes;
  for (const auto& [name, make] : Makers()) {
    Recipe recipe = make(shape);
    // Spikes alone still need a network to stand on.
    const bool asked =
        std::ranges::contains(options.recipes, name) ||
        (name == "constant" && options.recipes == std::vector<std::string>{kSpikesRecipe});
    if (asked && !recipe.allowed)
      Fail<InvalidOption>("the recipe {} cannot keep to normalize and consequent as they are given",
                          Quoted(name));
    if (options.recipes.empty() ? !recipe.allowed || !recipe.suits : !asked) continue;
    recipe.name = name;
    Restrict(recipe, options, most_units);
    recipes.push_back(std::move(recipe));
  }
  // One that depends on how the others did comes after them all.
  std::ranges::sort(recipes, {}, [](const Recipe& recipe) {
    return std::tuple(std::isfinite(recipe.only_below_loss), recipe.turn, recipe.name);
  });
  return recipes;
}

Recipe RichestBaseline(std::span<const Recipe> recipes) {
  return std::ranges::max(recipes, {},
                          [](const Recipe& recipe) { return recipe.baseline ? recipe.turn : -1; });
}

}  // namespace rbfnet
