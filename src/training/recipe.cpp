#include "training/recipe.h"

#include "rbfnet/centers/clustering.h"

namespace rbfnet {
namespace {

using Start = Recipe::Start;

// Variable projection costs rows * features^2 a step, which bounds both.
constexpr Index kMaxProjectedFeatures = 200;
constexpr Index kMaxTiedInputs = 400;

// Past this many inputs, a plane for each unit is too much to learn.
constexpr Index kMaxSlopedInputs = 32;

struct Shape {
  Index rows;
  Index inputs;
  Index outputs;
  bool classes;

  bool large() const { return rows > 6000; }
  Index units() const { return large() ? 512 : 128; }
};

Recipe Linear(Shape shape, bool intercept) {
  Recipe recipe{.name = "a linear model", .start = Start::kFlat, .terms = {.linear = true}};
  const Index features = intercept ? std::min(shape.inputs, shape.rows) : shape.inputs;
  if (std::max(shape.rows, features) * Square(features) > 1'000'000'000)
    recipe.minibatch = {.passes = 5, .min_steps = 500, .rate = 0.003, .ridge = 1};
  return recipe;
}

// Smooth functions of few rows: a Gaussian process with a width for each input.
Recipe Tied(Shape shape) {
  return {.name = "tied widths",
          .start = Start::kTied,
          .terms = {.linear = true},
          .first_units = shape.units(),
          .max_units = shape.units(),
          .patience = 0};
}

// Thresholds and interactions among irrelevant inputs, as in business tables.
Recipe Sparse(Shape shape) {
  return {.name = "sparse rules",
          .start = Start::kFlat,
          .terms = {.linear = true},
          .first_units = shape.large() ? 32 : 8,
          .max_units = shape.units(),
          .sparse_units = true,
          .minibatch = {{.passes = 6,
                         .min_steps = shape.classes ? 350 : 700,
                         .sparsity = 0.06,
                         .ridge = 0.2,
                         .decay = 0.01,
                         .dropout = shape.classes ? 0.05 : 0}}};
}

// Class boundaries that only near neighbours can follow.
Recipe Local(Shape shape) {
  return {.name = "local units",
          .start = Start::kTiles,
          .width = 0.8,
          .first_units = std::min(shape.units(), shape.rows / 2),
          .max_units = shape.units(),
          .patience = 0,
          .minibatch = {
              {.rate = 0.02, .weight_gain = 3, .decay = 0.02, .cohesion = 0.3, .jitter = 0.1}}};
}

// Many rows: units share out the space, each with a constant or a plane.
Recipe Partition(Shape shape, bool slopes) {
  const Index most =
      slopes ? std::clamp<Index>(16'000 / (shape.inputs * shape.outputs), 8, 128) : shape.units();
  return {.name = slopes ? "local linear models" : "a soft partition",
          .width = 0.5,
          .normalize = true,
          .terms = {.slopes = slopes},
          .first_units = slopes ? 16 : 32,
          .max_units = most,
          .minibatch = {{.passes = 30,
                         .weight_gain = slopes ? 1.0 : 3.0,
                         .sparsity = 0.03,
                         .ridge = shape.classes ? 0 : 0.03,
                         .decay = 0.03,
                         .cohesion = 0.02,
                         .dropout = slopes ? 0 : 0.03,
                         .jitter = shape.classes ? 0.1 : 0.02}}};
}

// Simulations and other nearly exact data, where a few well-placed planes reach many digits.
Recipe Exact(Shape shape, bool slopes) {
  const Index most =
      std::min(kMaxProjectedFeatures, shape.rows / 2) / (slopes ? 1 + shape.inputs : 1);
  return {.name = "variable projection",
          .normalize = true,
          .terms = {.slopes = slopes},
          .first_units = 2,
          .max_units = std::clamp<Index>(most, 2, 64),
          .growth = 1.5,
          .max_known_loss = 0.03};
}

std::vector<Recipe> Suitable(Shape shape, const FitOptions& options) {
  const bool constant = options.consequent != Consequent::kLinear;
  const bool sloped = options.consequent != Consequent::kConstant;
  const bool plain = options.normalize != true && constant;
  const bool partitions = shape.rows > kProjectedRows || !plain;

  std::vector<Recipe> recipes = {{.name = "a constant", .start = Start::kFlat},
                                 Linear(shape, options.fit_intercept)};
  // Without an intercept in the user's units, the slopes belong to the flat unit.
  if (!options.fit_intercept) recipes[1].terms.slopes = sloped;
  if (plain && shape.rows <= kProjectedRows && shape.inputs <= kMaxTiedInputs)
    recipes.push_back(Tied(shape));
  if (partitions && sloped && (shape.inputs <= kMaxSlopedInputs || !constant))
    recipes.push_back(Partition(shape, true));
  if (partitions && constant && options.normalize != false)
    recipes.push_back(Partition(shape, false));
  if (plain) recipes.push_back(Sparse(shape));
  if (plain && shape.classes && !shape.large()) recipes.push_back(Local(shape));
  if (!shape.classes && 2 * (1 + shape.inputs) <= kMaxProjectedFeatures)
    recipes.push_back(Exact(shape, sloped));
  return recipes;
}

}  // namespace

std::vector<Recipe> RecipesFor(const Sample& rows, bool classes, const FitOptions& options) {
  std::vector<Recipe> recipes =
      Suitable({rows.rows(), rows.inputs.cols(), rows.targets.cols(), classes}, options);
  const Index limit = DistinctRows(rows.inputs, options.unit_count.value_or(kMaxGrownUnits)).rows();
  for (Recipe& recipe : recipes) {
    recipe.normalize = options.normalize.value_or(recipe.normalize);
    recipe.terms.intercept = options.fit_intercept;
    recipe.terms.linear &= options.fit_intercept;
    // Minibatches go on past their usual limit if the user allows more.
    const bool extends = recipe.minibatch && recipe.max_units > 1 && options.unit_count;
    recipe.max_units = extends ? limit : std::min(recipe.max_units, limit);
    recipe.relocates = recipe.max_units == options.unit_count && recipe.max_units > 1;
    recipe.first_units = std::clamp<Index>(
        options.target_error && recipe.patience > 0 ? 2 : recipe.first_units, 1, recipe.max_units);
  }
  return recipes;
}

}  // namespace rbfnet
