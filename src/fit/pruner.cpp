#include "fit/pruner.h"

#include "network/hidden_layer.h"
#include "network/surgery.h"
#include "optimize/weights.h"
#include "rbfnet/loss/errors.h"
#include "solvers/spike_solver.h"
#include "validation/ridge_by_folds.h"

namespace rbfnet {
namespace {

constexpr Index kOneIn = 10;  // Each round removes at most a tenth of the units.

// Gives `keeper` the mean and variance of the two units together.
void Absorb(Units& units, Index keeper, Index gone, double share) {
  for (Index k = 0; k < units.inputs(); ++k) {
    const double gap = units.centers(gone, k) - units.centers(keeper, k);
    units.centers(keeper, k) += share * gap;
    units.widths(keeper, k) =
        std::sqrt((1 - share) * Square(units.widths(keeper, k)) +
                  share * Square(units.widths(gone, k)) + share * (1 - share) * Square(gap));
  }
}

}  // namespace

Pruner::Pruner(const Training& training, const Sample& rows, Terms terms, const Outputs& outputs)
    : training_(training),
      rows_(rows),
      head_(rows.Head(kSurgeryRows)),
      terms_(terms),
      outputs_(outputs) {}

Pruner::Refitted Pruner::Refit(const Units& units) const {
  const Sample stand_ins = training_.loss.StandIns(rows_);
  const SampleRows source(stand_ins);
  const Population all = Population::Of(source);
  const SummedSolution squares =
      SolveWeights(training_.With(SquaredLoss()), units, all,
                   WithRidgeForGroups(training_.context, units, all, {terms_}));
  const Weights weights = training_.loss.quadratic()
                              ? squares.weights
                              : SolveWeights(training_, units, Population::Of(SampleRows(rows_)),
                                             {terms_, squares.alpha / training_.loss.ridge_ratio()})
                                    .weights;
  const Sample held = stand_ins.Head(squares.held_out.rows());
  return {{units, weights},
          squares.alpha,
          ErrorOf(squares.held_out, held.targets, held.weights, outputs_.classifies()),
          ErrorOf(squares.held_out, held.targets, held.weights, false)};
}

// A step that is too bold is halved.
std::optional<Pruner::Refitted> Pruner::Within(const Network& network, double tolerance) const {
  const double limit = Error(network) + tolerance;
  const double left_out_limit = Refit(network.units()).left_out_error + tolerance / 3;
  std::optional<Refitted> best;
  if (network.spikes().count() > 0) {
    best = Refit(network.units());
    if (Error(best->network) > limit) return FewerSpikes(network, limit);
  }
  for (Index step = network.units().count(); step > 0;) {
    const Network& current = best ? best->network : network;
    const Index count = current.units().count();
    if (count == 1) break;
    training_.context.Progress("simplifying",
                               1 - static_cast<double>(count) / network.units().count());
    step = std::min(step, CeilDiv(count, kOneIn));
    if (Refitted smaller = Without(current, step);
        smaller.left_out_error <= left_out_limit && Error(smaller.network) <= limit) {
      best = std::move(smaller);
    } else {
      step /= 2;
    }
  }
  return best;
}

// The spikes of largest weight learn what all of them added on the rows.
Network Pruner::WithCenters(const Network& network, Index count) const {
  // To follow the rows of a group closely is to swing wildly between groups.
  const double noise = rows_.groups.empty() ? 1e-4 : 1e-2;
  const SpikeShape& shape = network.spikes().shape;
  const Network smooth(network.units(), network.weights());
  const Matrix& centers = network.spikes().centers;
  const Matrix& weights = network.spikes().weights;
  Vector sizes(centers.rows());
  for (Index j = 0; j < centers.rows(); ++j) sizes[j] = Dot(weights.Row(j), weights.Row(j));
  std::vector<Index> kept = LargestFirst(sizes);
  kept.resize(count);

  // The kept centres join the rows with next to no weight.
  Sample rows{TakeRows(centers, kept), Matrix(count, network.outputs()), Vector(count, 1e-12)};
  rows.Append(WithUnitWeights({rows_.inputs, rows_.targets, rows_.weights}));
  Matrix added = network.Predict(training_.context, rows.inputs);
  AddScaled(-1, smooth.Predict(training_.context, rows.inputs).flat(), added.flat());
  const std::array problems = {SpikeProblem{Iota(rows.rows()), std::move(added)}};
  const SpikePrior prior{shape, Sum(shape.heights), noise * Sum(shape.heights)};
  Matrix as_they_are(network.outputs(), network.outputs());
  for (Index o = 0; o < network.outputs(); ++o) as_they_are(o, o) = 1;
  return SolveSpikesOnCenters(training_.context, prior, rows, problems, Iota(count),
                              Arithmetic::kDouble)[0]
      .AddedTo(smooth, as_they_are);
}

// A bisection, to within an eighth.
std::optional<Pruner::Refitted> Pruner::FewerSpikes(const Network& network, double limit) const {
  std::optional<Refitted> best;
  for (Index few = 0, enough = network.spikes().centers.rows();
       enough - few > CeilDiv(enough, 8);) {
    const Index count = (few + enough) / 2;
    const Network smaller = WithCenters(network, count);
    const bool within = Error(smaller) <= limit;
    (within ? enough : few) = count;
    if (within) best = {smaller};
  }
  return best;
}

Network Pruner::DownTo(Network network, Index count) const {
  if (const Index spikes = count - network.units().count(); spikes > 0)
    return WithCenters(network, spikes / network.spikes().shape.scales());
  network = Refit(network.units()).network;
  for (Index left = 0; (left = network.units().count()) > count;)
    network = Without(network, std::min(left - count, CeilDiv(left, kOneIn))).network;
  return network;
}

// The better of dropping and merging the `count` least useful units.
Pruner::Refitted Pruner::Without(const Network& network, Index count) const {
  const std::vector<Index> order = LargestFirst(Utilities(training_.context, network, head_));
  return std::ranges::min(Refit(Remove(network, order, count, false)),
                          Refit(Remove(network, order, count, true)), {}, &Refitted::left_out_rmse);
}

// The units but for the last `count` of `order`, each merged, if asked, into the one that it
// overlaps most.
Units Pruner::Remove(const Network& network, std::span<const Index> order, Index count,
                     bool merge) const {
  const std::span<const Index> kept = order.first(order.size() - count);
  Units units = network.units();
  const Matrix activations =
      Transposed(network.hidden().Activations(training_.context, head_.inputs));
  for (const Index gone : order.last(merge ? count : 0)) {
    const std::span<const double> own = activations.Row(gone);
    const Index keeper = std::ranges::max(kept, {}, [&](Index j) {
      return Dot(own, activations.Row(j)) /
             std::sqrt(Dot(activations.Row(j), activations.Row(j)) + 1e-300);
    });
    const double share = Sum(own) / (Sum(own) + Sum(activations.Row(keeper)));
    if (share > 0 && share < 1) Absorb(units, keeper, gone, share);
  }
  return units.Take(kept);
}

double Pruner::Error(const Network& network) const {
  Matrix answers = network.Predict(training_.context, rows_.inputs);
  outputs_.ToScaledAnswers(answers);
  return ErrorOf(answers, rows_.targets, rows_.weights, outputs_.classifies());
}

}  // namespace rbfnet
