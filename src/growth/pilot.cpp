#include "growth/pilot.h"

#include "growth/rotation.h"
#include "growth/trainer.h"
#include "network/surgery.h"
#include "rbfnet/centers/clustering.h"
#include "table/cycles.h"
#include "table/learn_warps.h"

namespace rbfnet {
namespace {

constexpr Index kWarpRows = 20'000;
constexpr Index kPilotRows = 1000;
constexpr Index kPilotUnits = 40;
constexpr Index kMostPilotInputs = 200;
constexpr double kClearEvidence = 2;  // In its logarithm.

TrainedNetwork PilotFit(const Training& training, const Sample& rows, std::uint64_t seed) {
  Recipe recipe = rows.inputs.cols() > kMostPilotInputs
                      ? LinearRecipe({rows.rows(), rows.inputs.cols()})
                      : TiedRecipe({});
  recipe.first_units = DistinctRows(rows.inputs, kPilotUnits).rows();
  return Trainer(training, rows, recipe, seed, 0).Begin(Basis::kGaussian);
}

// A target that is missing counts as a usual one.
Sample PilotRows(const TrainingRows& rows) {
  Sample head = WithUnitWeights(rows.Head(kPilotRows));
  std::ranges::replace_if(
      head.targets.flat(), [](double target) { return std::isnan(target); },
      rows.outputs().link == Link::kLog ? 1 : 0);
  return head;
}

Sample SquaresRows(const TrainingRows& rows) {
  return MakeLoss(rows.outputs().loss)->StandIns(PilotRows(rows));
}

// The inputs that a choice of map can change. Of a wide table, the pilots see only these.
std::vector<Index> NumbersOf(const InputMap& map) {
  std::vector<Index> inputs = Iota(map.width());
  std::erase_if(inputs, [&](Index k) {
    return map.inputs()[k].role != InputMap::Input::Role::kValue && !map.inputs()[k].is_wave();
  });
  return inputs;
}

InputMap ChooseMap(const Context& context, const TrainingRows& rows, const FitOptions& options) {
  const Matrix raw = rows.RawHead(kWarpRows);
  const InputMap bent = WithWarps(context, rows.input_map(), raw, Warping::kRanks);
  const bool bends =
      std::ranges::any_of(bent.columns(), [](const auto& column) { return column.warp.bends(); });
  std::vector maps = {
      options.warp || !bends ? bent : WithWarps(context, rows.input_map(), raw, Warping::kClamp)};
  if (NumbersOf(bent).size() > kMostPilotInputs || rows.outputs().names.empty()) return maps[0];
  if (!options.warp && bends) maps.push_back(bent);
  for (std::size_t n = 0, count = maps.size(); n < count && options.IsDefaultMethod(); ++n) {
    if (InputMap cyclic = WithCalendar(maps[n], raw); cyclic.width() > bent.width())
      maps.push_back(std::move(cyclic));
  }
  if (maps.size() == 1) return maps[0];

  const Sample head = SquaresRows(rows);
  Vector costs(maps.size());
  context.ParallelFor(std::ssize(maps), [&](Index n) {
    Sample pilot{maps[n].Encode(raw.Rows(0, head.rows())), head.targets, head.weights};
    if (bent.width() > kMostPilotInputs / 2)
      pilot.inputs = TakeColumns(pilot.inputs, NumbersOf(maps[n]));
    costs[n] = PilotFit({context, SquaredLoss()}, pilot, options.seed).cost + n * kClearEvidence;
  });
  return maps[ArgMin(costs)];
}

// From the median error of a fit under absolute error. Its first round cannot know the noise
// either.
double NoiseOf(const Context& context, const TrainingRows& rows, std::uint64_t seed) {
  constexpr double kDeviationsPerMedian = 1.48;
  constexpr double kLeastNoise = 0.01;
  Sample head = PilotRows(rows);
  double noise = 1;
  for (int round = 0; round < 2; ++round) {
    const auto loss = MakeLoss({.kind = LossKind::kAbsolute, .noise = noise});
    const Matrix fitted =
        PilotFit({context, *loss}, head, seed).network.Predict(context, head.inputs);
    Vector sizes(fitted.flat().size());
    std::ranges::transform(fitted.flat(), head.targets.flat(), sizes.begin(),
                           [](double a, double b) { return std::abs(a - b); });
    noise = std::max(kDeviationsPerMedian * Quantile(sizes, 0.5), kLeastNoise);
    for (std::size_t n = 0; n < sizes.size(); ++n)
      head.targets.data()[n] = std::clamp(head.targets.data()[n], fitted.data()[n] - 3 * noise,
                                          fitted.data()[n] + 3 * noise);
  }
  return noise;
}

}  // namespace

bool NoisesDiffer(const Context& context, const TrainingRows& rows, std::uint64_t seed) {
  constexpr Index kMostTargets = 8;
  constexpr double kNoisy = 0.15;  // As shares of a target's variance.
  constexpr double kFarCleaner = 0.15;
  const Sample head = SquaresRows(rows);
  if (head.targets.cols() > kMostTargets || head.rows() < 2 * kPilotUnits) return false;
  Vector losses(head.targets.cols());
  context.ParallelFor(std::ssize(losses), [&](Index o) {
    const Training training{context, SquaredLoss()};
    const Sample own{head.inputs, Matrix(head.targets.Cols(o, 1)), head.weights};
    losses[o] = training.MeanLoss(PilotFit(training, own, seed).network, own);
  });
  const auto [least, most] = std::ranges::minmax(losses);
  return most > kNoisy && least < kFarCleaner * most;
}

TrainingRows AfterPilots(const Context& context, TrainingRows rows, const FitOptions& options) {
  // Gates need no warp, and their search passes over the cycles that do not pay.
  if (options.InducesRules()) {
    const Matrix raw = rows.RawHead(kWarpRows);
    const InputMap map = WithTameCenters(rows.input_map(), raw);
    rows.SetInputMap(options.warp == false ? map : WithCalendar(map, raw));
  } else if (options.warp.value_or(options.IsDefaultMethod() && !rows.outputs().names.empty())) {
    rows.SetInputMap(ChooseMap(context, rows, options));
  }
  if (options.TriesSpikes() && options.recipes.empty() && !rows.outputs().names.empty()) {
    rows.SetInputMap(
        WithMixes(context, rows.input_map(), SquaresRows(rows), [&](const Sample& some) {
          return PilotFit({context, SquaredLoss()}, some, options.seed).network;
        }));
  }
  if (rows.outputs().loss.resists()) rows.SetNoise(NoiseOf(context, rows, options.seed));
  return rows;
}

}  // namespace rbfnet
