#include "growth/trainer.h"

#include "growth/insertion.h"
#include "growth/screening.h"
#include "network/surgery.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/widths/widths.h"

namespace rbfnet {
namespace {

constexpr int kProjectionSteps = 40;
constexpr double kLeastTiedGain = 2;  // A few widths have no long valley to follow.
constexpr Index kTiedRows = 50'000;   // Plenty for a plane, whose final weights see every row.

Network WithZeroWeights(Units units, Index outputs, Terms terms) {
  const Index count = units.count();
  const Index inputs = units.inputs();
  return {std::move(units),
          {Matrix(count, outputs), Matrix(terms.slopes ? count : 0, outputs * inputs),
           Matrix(terms.linear ? outputs : 0, inputs), Vector(outputs)}};
}

// None means all of them.
std::vector<Index> InputsFor(const Recipe& recipe, const Training& training, const Sample& rows) {
  if (recipe.baseline && !recipe.terms.linear && !recipe.terms.slopes) return {0};  // A constant.
  // The other recipes go by likeness in all the inputs, which is what finds an image's class.
  return recipe.sparse_units ? PromisingInputs(training, rows) : std::vector<Index>();
}

}  // namespace

Trainer::Trainer(const Training& training, const Sample& rows, const Recipe& recipe,
                 std::uint64_t seed, Index stream)
    : training_(training),
      all_inputs_(rows.inputs.cols()),
      promising_(InputsFor(recipe, training, rows)),
      narrowed_(promising_.empty() ? nullptr
                                   : std::make_shared<const Sample>(
                                         TakeColumns(rows.inputs, promising_), rows.targets,
                                         rows.weights, rows.groups, rows.in_time)),
      rows_(narrowed_ ? *narrowed_ : rows),
      recipe_(recipe),
      // A baseline has one flat unit, so it has no use for these.
      head_(rows_.Head(
          recipe.baseline ? 1 : std::clamp(rows.rows() / 3, kSurgeryRows / 2, kSurgeryRows))),
      random_(seed, 16 + stream) {}

TrainedNetwork Trainer::Narrowed(TrainedNetwork state) const {
  if (narrowed_) state.network = TakeInputs(state.network, promising_);
  return state;
}

TrainedNetwork Trainer::Widened(TrainedNetwork state) const {
  if (narrowed_) state.network = SpreadInputs(state.network, promising_, all_inputs_);
  return state;
}

TrainedNetwork Trainer::Begin(Basis basis) {
  TrainedNetwork state{WithZeroWeights(FirstUnits(basis), rows_.targets.cols(), recipe_.terms)};
  return Widened(Grow(std::move(state), recipe_.sparse_units ? recipe_.first_units : 0, false));
}

TrainedNetwork Trainer::Advance(TrainedNetwork state, Index count, bool relocate) {
  return Widened(Grow(Narrowed(std::move(state)), count, relocate));
}

TrainedNetwork Trainer::Grow(TrainedNetwork state, Index count, bool relocate) {
  Network& network = state.network;
  if (const Index before = network.units().count(); count >= before) {
    // A unit pays if it explains more than one row's worth of loss.
    const double threshold =
        relocate ? kInfinity : training_.MeanLoss(network, head_.Head(kSurgeryRows / 4));
    network = DropIdleUnits(training_.context, network, head_, threshold,
                            relocate ? CeilDiv(before, 8) : before / 4);
    network = (recipe_.sparse_units ? AddSparseUnits : SplitUnits)(
        training_, network, head_, count - network.units().count(), random_);
  }
  // A ridge that silenced too few units would silence the new ones too.
  state.prior.log_alpha = std::min(state.prior.log_alpha, 0.0);
  return Train(state, kProjectionSteps);
}

TrainedNetwork Trainer::Train(const TrainedNetwork& state, int steps, double min_gain) {
  if (recipe_.minibatch)
    return {DescendMinibatches(training_, rows_, state.network, *recipe_.minibatch, random_)};
  const bool tied = recipe_.start != Recipe::Start::kClusters;
  return Project(training_, rows_.Head(tied ? kTiedRows : kProjectedRows), state.network.units(),
                 state.prior,
                 {recipe_.terms, tied, steps,
                  recipe_.start == Recipe::Start::kTied ? kLeastTiedGain : min_gain});
}

TrainedNetwork Trainer::Converge(std::vector<TrainedNetwork> starts) const {
  const auto train = [&](const TrainedNetwork& state, auto... limits) {
    return Widened(Trainer(*this).Train(Narrowed(state), limits...));
  };
  if (recipe_.minibatch || recipe_.start != Recipe::Start::kClusters)
    return train(starts[0], 8 * kProjectionSteps);
  // Variable projection has many local minima. Each fold found one, and the evidence of all the
  // rows picks.
  training_.context.ParallelFor(std::ssize(starts),
                                [&](Index f) { starts[f] = train(starts[f], kProjectionSteps); });
  // On nearly exact data the last digits lie along a flat valley, so a slow stretch is no end.
  return train(std::ranges::min(starts, {}, &TrainedNetwork::cost), 16 * kProjectionSteps, 0.3);
}

Units Trainer::FirstUnits(Basis basis) {
  const Index inputs = rows_.inputs.cols();
  const auto round = [&](const Matrix& centers, double width) {
    return Units{centers, Geometry::Uniform(centers.rows(), inputs, width), basis,
                 recipe_.normalize};
  };
  if (recipe_.start == Recipe::Start::kFlat) return round(Matrix(1, inputs), kInfinity);
  const double spread = Spread(head_.inputs);
  const ClusterOptions clustering{recipe_.first_units, 5,
                                  static_cast<std::uint64_t>(random_.Below(1 << 30))};
  const Matrix centers =
      FitKMeans(training_.context, head_.inputs, head_.weights, clustering).centers;
  if (recipe_.start == Recipe::Start::kClusters) return round(centers, recipe_.width * spread);
  const double spacing = Quantile(NearestDistances(training_.context, centers, 1, spread), 0.5);
  if (recipe_.start == Recipe::Start::kTiles) return round(centers, recipe_.width * spacing);

  // The evidence has a wide peak and may have a narrow one, and a search finds only the nearer.
  const Training squares = training_.With(SquaredLoss());
  const Sample stand_ins = training_.loss.StandIns(head_);
  const auto cost = [&](double width) {
    return Project(squares, stand_ins, round(centers, width), {.log_alpha = -2},
                   {recipe_.terms, true, 0})
        .cost;
  };
  return round(centers, 2 * spacing < spread && cost(spacing) < cost(spread) ? spacing : spread);
}

}  // namespace rbfnet
