#include "placement/refine.h"

#include "core/moments.h"
#include "optimize/minibatch.h"
#include "optimize/projection.h"
#include "solvers/design.h"
#include "validation/folds.h"

namespace rbfnet {
namespace {

constexpr Index kMaxProjectionCost = 100'000'000;

// Trains on standardised inputs, since the step sizes and priors assume them.
Units Move(const Training& training, Sample rows, const Network& start, Terms terms,
           std::uint64_t seed) {
  Vector shift;
  Vector scale;
  Vector back_shift;
  Vector back_scale;
  for (const Moments& moments : ColumnMoments(rows.inputs, rows.weights)) {
    back_shift.push_back(moments.mean);
    back_scale.push_back(moments.deviation > 0 ? moments.deviation : 1);
    scale.push_back(1 / back_scale.back());
    shift.push_back(-moments.mean * scale.back());
  }
  for (Index i = 0; i < rows.rows(); ++i) {
    for (Index k = 0; k < rows.inputs.cols(); ++k)
      rows.inputs(i, k) = shift[k] + scale[k] * rows.inputs(i, k);
  }
  const Vector zeros(start.outputs(), 0);
  const Vector ones(start.outputs(), 1);
  Network network = start.Rescaled(shift, scale, zeros, ones);
  const Index features = Design::SizeOf(start.units().count(), start.inputs(), terms);
  if (rows.rows() * Square(features) <= kMaxProjectionCost) {
    network = Project(training, rows, network.units(), {}, {terms, false, 300}).network;
  } else {
    // Exact weights can be huge and cancel, which noisy steps would wreck; a firm ridge gives a
    // calm start.
    Random random(seed, 5);
    network = Network(network.units(), SolveOutputWeights(training.context, network.units(),
                                                          SampleRows(rows), {terms, 1.0})
                                           .weights);
    network = DescendMinibatches(
        training, rows, network,
        {.passes = 30, .min_steps = 2000, .rate = 0.01, .sparsity = 0.02, .cohesion = 0.02},
        random);
  }
  return network.Rescaled(back_shift, back_scale, zeros, ones).units();
}

}  // namespace

Units Refine(const Training& training, const Sample& rows, const Units& start,
             const SolveOptions& solve, std::uint64_t seed) {
  const Folds folds = Folds::Of(rows, false, 1);
  if (folds.count() == 0 || training.context.OutOfTime()) return start;
  const Sample& seen = folds.training[0];
  const auto solved = [&](const Units& units) {
    return Network(units,
                   SolveOutputWeights(training.context, units, SampleRows(seen), solve).weights);
  };
  const Network before = solved(start);
  const Network after = solved(Move(training, WithUnitWeights(seen), before, solve.terms, seed));
  return training.MeanLoss(after, folds.held) < training.MeanLoss(before, folds.held)
             ? after.units()
             : start;
}

}  // namespace rbfnet
