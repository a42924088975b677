#include "training/recipe.h"

#include "rbfnet/centers/clustering.h"

namespace rbfnet {
namespace {

using Start = Recipe::Start;

// Variable projection costs rows * features^2 a step, which bounds both.
constexpr Index kMaxProjectedRows = 3000;
constexpr Index kMaxProjectedFeatures = 200;
constexpr Index kMaxProjectedInputs = 400;

struct Size {
  Index rows;
  Index inputs;
  Index outputs;
  bool large() const { return rows > 6000; }
  Index units() const { return rows > 6000 ? 512 : 128; }
};

Recipe Linear(Size size) {
  Recipe recipe{.name = "a linear model", .start = Start::kFlat, .terms = {.linear = true}};
  if (size.rows * Square(size.inputs) > 1'000'000'000) recipe.minibatch = {.passes = 5, .min_steps = 500, .rate = 0.003, .ridge = 1};
  return recipe;
}

// Smooth functions of few rows: a Gaussian process with a width for each input.
Recipe Tied(Size size) {
  const Index units = Knob("m", 128);
  return {.name = "tied widths", .start = Start::kRows, .terms = {.linear = size.inputs < Knob("tl", 1000)}, .first_units = units, .max_units = units, .patience = 0};
}

// Thresholds and interactions among irrelevant inputs, as in business tables.
Recipe Sparse(Size size) {
  return {.name = "sparse rules", .start = Start::kFlat, .terms = {.linear = Knob("slin", 1) > 0}, .first_units = size.large() ? 32 : 8,
          .max_units = size.units(), .sparse_units = true, .patience = size.large() ? 1 : 2,
          .minibatch = {{.passes = Knob("sep", 6), .min_steps = (Index)Knob("sst", 350), .rate = Knob("slr", 0.025), .weight_gain = Knob("sgw", 1), .sparsity = Knob("sl1", 0.06), .ridge = Knob("sl2", 0.2), .decay = Knob("swd", 0.01), .dropout = Knob("sdo", 0), .jitter = Knob("sj", 0)}}};
}

// Boundaries that only near neighbours can follow.
Recipe Local(Size size) {
  return {.name = "local units", .start = Start::kTiles, .width = Knob("cw", 1), .first_units = std::min<Index>(size.units() * Knob("cu", 1), size.rows / 2), .max_units = size.units() * (Index)Knob("cu", 1), .patience = 0,
          .minibatch = {{.passes = Knob("cep", 20), .min_steps = (Index)Knob("cst", 1000), .rate = Knob("clr", 0.02), .weight_gain = Knob("cgw", 3), .decay = Knob("cwd", 0.02), .cohesion = Knob("ctie", 0.3), .dropout = Knob("cdo", 0), .jitter = Knob("cj", 0.1)}}};
}

// Many rows: units share out the space, each with a constant or a plane.
Recipe Partition(Size size, bool slopes) {
  const Index most = slopes ? std::clamp<Index>(Knob("nsmax", 32768) / (size.inputs * size.outputs), 8, 128) : size.units() * Knob("nu", 1);
  return {.name = slopes ? "local linear models" : "a soft partition", .width = 0.5, .normalize = true, .terms = {.slopes = slopes},
          .first_units = slopes ? 16 : 32, .max_units = most,
          .minibatch = {{.passes = Knob("nep", 20), .min_steps = (Index)Knob("nst", 1200), .rate = Knob("nlr", 0.025), .weight_gain = slopes ? Knob("nsgw", 1) : Knob("ngw", 3), .sparsity = Knob("nl1", 0.03), .ridge = Knob("nl2", 0.03), .decay = Knob("nwd", 0.03), .cohesion = Knob("ntie", 0.02), .dropout = slopes ? 0 : Knob("ndo", 0.03), .jitter = Knob("nj", 0.03)}}};
}

// Simulations and other nearly exact data, where a few well-placed planes reach many digits.
Recipe Exact(Size size, bool slopes) {
  const Index most = std::min(kMaxProjectedFeatures, size.rows / 2) / (slopes ? 1 + size.inputs : 1);
  return {.name = "variable projection", .normalize = true, .terms = {.slopes = slopes}, .first_units = 2,
          .max_units = std::clamp<Index>(most, 2, 64), .growth = 1.5, .patience = 2, .max_known_loss = Knob("pmax", 0.03)};
}

}  // namespace

std::vector<Recipe> RecipesFor(const Sample& rows, bool classes, const FitOptions& options) {
  const Size size{rows.rows(), rows.inputs.cols(), rows.targets.cols()};
  const bool plain = options.normalize != true;
  const bool constant = options.consequent != Consequent::kLinear;
  const bool sloped = options.consequent != Consequent::kConstant;
  const int off = Knob("off", 0);

  std::vector<Recipe> recipes = {Linear(size)};
  if (plain && constant && size.rows <= kMaxProjectedRows && size.inputs <= kMaxProjectedInputs && !(off & 1)) recipes.push_back(Tied(size));
  if (size.rows > kMaxProjectedRows || !plain || !constant) {
    if (sloped && !(off & 2)) recipes.push_back(Partition(size, true));
    if (constant && options.normalize != false && !(off & 4)) recipes.push_back(Partition(size, false));
  }
  if (plain && constant && !(off & 8)) recipes.push_back(Sparse(size));
  if (plain && constant && (classes || Knob("creg", 0)) && !size.large() && !(off & 16)) recipes.push_back(Local(size));
  if (!classes && 2 * (1 + size.inputs) <= kMaxProjectedFeatures && !(off & 32)) recipes.push_back(Exact(size, sloped));

  const Index distinct = DistinctRows(rows.inputs, 4096).rows();
  for (Recipe& recipe : recipes) {
    recipe.normalize = options.normalize.value_or(recipe.normalize);
    recipe.terms.intercept = options.fit_intercept;
    // Growth goes on past its usual limit, if asked, where a stage is cheap.
    if (recipe.minibatch && recipe.max_units > 1 && options.unit_count) recipe.max_units = *options.unit_count;
    recipe.max_units = std::min({recipe.max_units, options.unit_count.value_or(distinct), distinct});
    recipe.relocates = recipe.max_units == options.unit_count && recipe.max_units > 1;
    recipe.first_units = std::clamp<Index>(recipe.first_units, 1, recipe.max_units);
    if (options.target_error && recipe.patience > 0) recipe.first_units = std::min<Index>(recipe.first_units, 2);
  }
  return recipes;
}

}  // namespace rbfnet
