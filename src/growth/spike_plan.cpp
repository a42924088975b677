#include "growth/spike_plan.h"

#include <set>

#include "core/machine.h"
#include "core/moments.h"
#include "network/spike_covariance.h"
#include "optimize/spike_tuning.h"

namespace rbfnet {
namespace {

constexpr Index kMostCenters = 2048;
constexpr Index kFewestCenters = 192;
constexpr Index kFewestSpikeRows = 40;
constexpr Index kMostSpikeRows = 50'000;
constexpr Index kMostSpikeAxes = 300;
constexpr Index kEnoughTuningRows = 1000;
constexpr double kCleanError = 0.015;  // As a share of the targets' variance.
constexpr double kTuningTime = 0.3;    // As a share of a time limit.

// One of two indicators says all, and so does a code.
SpikeSearch SearchFor(const InputMap& map, const Sample& rows) {
  using enum InputMap::Input::Role;
  const std::vector<Moments> moments = ColumnMoments(rows.inputs, rows.weights);
  std::vector<Index> axes;
  std::vector<Index> coded;
  for (Index k = 0; k < map.width(); ++k) {
    const auto [role, position, level] = map.inputs()[k];
    const bool implied =
        role == kLevel && (map.columns()[position].coded ||
                           (map.columns()[position].levels.size() == 2 && level == 1));
    if (implied || moments[k].deviation == 0) continue;
    axes.push_back(k);
    if (role == kCode) coded.push_back(k);
  }
  return {map.width(), std::move(axes), std::move(coded)};
}

bool IsGrouped(const Sample& rows) { return !rows.groups.empty() && !rows.in_time; }

SpikePlan Untuned(const Loss& loss, Sample rows) {
  Matrix stand_ins = loss.StandIns({{}, rows.targets, {}}).targets;
  SpikePlan plan{std::move(rows), std::move(stand_ins)};
  for (const Moments& moments : ColumnMoments(plan.centred, plan.rows.weights)) {
    plan.means.push_back(moments.mean);
    plan.spread = std::hypot(plan.spread, moments.deviation / std::sqrt(plan.centred.cols()));
  }
  for (Index i = 0; i < plan.rows.rows(); ++i) AddScaled(-1, plan.means, plan.centred.Row(i));
  std::map<double, Index> sizes;
  for (const double group : plan.rows.groups) ++sizes[group];
  for (Index i = 0; IsGrouped(plan.rows) && i < plan.rows.rows(); ++i)
    plan.rows.weights[i] /= sizes[plan.rows.groups[i]];
  return plan;
}

// Akaike's two for each free parameter. Of many rates, most stay near their prior.
double Optimism(double axes, Index rows, Index outputs) {
  const double parameters = kSpikeScales * std::min(axes, 4 * std::sqrt(axes));
  return 2 * parameters / (rows * std::sqrt(std::max<Index>(1, outputs)));
}

// Of the first `count` rows, those that every fold trains on.
std::vector<Index> NeverHeld(const Folds& folds, Index count) {
  std::vector<Index> rows = Iota(count);
  for (const std::vector<Index>& kept : folds.kept)
    std::erase_if(rows, [&](Index row) { return !std::ranges::binary_search(kept, row); });
  return rows;
}

}  // namespace

std::optional<SpikePlan> SpikePlan::For(const Training& training, const GrowthSample& sample,
                                        const InputMap& map, const FitOptions& options) {
  const double start = Now();
  const Context& context = training.context;
  const SpikeSearch search = SearchFor(map, sample.rows);
  if (sample.rows.rows() < kFewestSpikeRows || sample.folds.count() == 0 || search.axes() == 0 ||
      search.axes() > std::min(kMostSpikeAxes, sample.rows.rows() / 4))
    return {};
  SpikePlan plan = Untuned(training.loss, sample.rows.Head(kMostSpikeRows));
  const Sample& rows = plan.rows;
  if (plan.spread == 0 || plan.AffordableCenters(context, options, 1, sample.folds.count()) == 0)
    return {};

  // Where there are rows to spare, the held ones have no say in the rates.
  std::vector<Index> chosen = NeverHeld(sample.folds, rows.rows());
  const bool sees_held = std::ssize(chosen) < kEnoughTuningRows;
  if (sees_held) chosen = Iota(rows.rows());
  std::set<double> groups;
  if (IsGrouped(rows))
    std::erase_if(chosen, [&](Index row) { return !groups.insert(rows.groups[row]).second; });
  const Index outputs = plan.centred.cols();
  const double optimism =
      Optimism(search.axes(), std::ssize(chosen), outputs - (training.loss.of_classes() ? 1 : 0));
  plan.optimism = sees_held ? optimism : 0;

  Sample scaled{TakeRows(rows.inputs, chosen), TakeRows(plan.centred, chosen),
                Take(rows.weights, chosen)};
  Scale(scaled.targets.flat(), 1 / plan.spread);
  Scale(scaled.weights, scaled.rows() / Sum(scaled.weights));
  Random random(options.seed, 7);
  const Context::TimeLimit limit(context, kTuningTime * context.SecondsLeft());
  TunedSpikes tuned =
      TuneSpikes(context, search, scaled, ColumnMoments(rows.inputs, rows.weights), random);
  // The leverages add up to the degrees of freedom, which are few on a noisy table.
  plan.useful_centers = static_cast<Index>(1.25 * tuned.leverage * rows.rows());
  plan.prior = std::move(tuned.prior);
  // On clean data, what limits the spikes is their number, which a patch cannot see.
  const bool lacks_centers = rows.rows() > kMostCenters && tuned.error < kCleanError;
  if (training.loss.quadratic() && rows.groups.empty() && !lacks_centers)
    plan.expected_loss = (1 + optimism) * tuned.error * Square(plan.spread);
  plan.seconds = Now() - start;
  return plan;
}

Index SpikePlan::AffordableCenters(const Context& context, const FitOptions& options,
                                   Index other_units, Index twins) const {
  constexpr double kOperationsPerSecond = 1e10;
  const double solves = twins + 1.0;
  const double units =
      options.unit_count ? (*options.unit_count - other_units) / kSpikeScales : kMostCenters;
  const double seconds = std::max(0.0, context.SecondsLeft(1.3));
  const auto centers = static_cast<Index>(
      std::min({1.0 * kMostCenters, units, std::sqrt(context.memory() / (32 * (solves + 3))),
                std::sqrt(seconds * kOperationsPerSecond / (solves * rows.rows()))}));
  return centers < std::min(rows.rows(), kFewestCenters) || context.OutOfTime() ? 0 : centers;
}

}  // namespace rbfnet
