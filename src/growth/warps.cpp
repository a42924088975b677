#include "growth/warps.h"

#include "growth/trainer.h"
#include "rbfnet/centers/clustering.h"
#include "table/learn_warps.h"

namespace rbfnet {
namespace {

constexpr Index kWarpRows = 20'000;
constexpr Index kPilotRows = 1000;
constexpr Index kPilotUnits = 40;
constexpr Index kMostPilotInputs = 200;
constexpr double kClearEvidence = 2;  // In its logarithm.

double PilotCost(const Context& context, Sample rows, const FitOptions& options) {
  rows = WithUnitWeights(std::move(rows));
  Recipe recipe = TiedRecipe({});
  recipe.first_units = DistinctRows(rows.inputs, kPilotUnits).rows();
  const Training training{context, SquaredLoss()};
  return Trainer(training, rows, recipe, options.seed, 0).Begin(Basis::kGaussian).cost;
}

}  // namespace

TrainingRows Warped(const Context& context, TrainingRows rows, const FitOptions& options) {
  if (!options.warp.value_or(options.IsDefaultMethod() && !rows.outputs().names.empty()))
    return rows;
  const Matrix raw = rows.RawHead(kWarpRows);
  const InputMap bent = WithWarps(context, rows.input_map(), raw, Warping::kRanks);
  const bool bends =
      std::ranges::any_of(bent.columns(), [](const auto& column) { return column.warp.bends(); });
  if (options.warp || !bends) return std::move(rows).Under(bent);

  const std::array maps = {WithWarps(context, rows.input_map(), raw, Warping::kClamp), bent};
  std::array<double, 2> costs = {};
  context.ParallelFor(bent.width() > kMostPilotInputs ? 0 : 2, [&](Index n) {
    Sample pilot = rows.Head(kPilotRows);
    pilot.inputs = maps[n].Encode(raw.Rows(0, pilot.rows()));
    costs[n] = PilotCost(context, std::move(pilot), options);
  });
  return std::move(rows).Under(maps[costs[1] + kClearEvidence < costs[0] ? 1 : 0]);
}

}  // namespace rbfnet
