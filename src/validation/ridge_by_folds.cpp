#include "validation/ridge_by_folds.h"

#include "validation/folds.h"

namespace rbfnet {

RidgeByFolds RidgeByFolds::Of(const Context& context, const Units& units, const Sample& rows,
                              const SolveOptions& options) {
  const double total_weight = Sum(rows.weights);
  Vector alphas;
  for (int power = 1; power >= -10; --power) alphas.push_back(total_weight * std::pow(10.0, power));
  if (options.alpha) alphas = {*options.alpha};

  const Folds folds = Folds::Of(rows, false);
  const Pass pass{units, options.terms};
  Matrix errors(std::ssize(alphas), folds.count());
  context.ParallelFor(folds.count(), [&](Index f) {
    const Sample& training = folds.training[f];
    const Sample held = folds.held.Take(Iota(folds.parts[f].count, folds.parts[f].first));
    const Sums sums = Accumulate(context, pass, SampleRows(training));
    for (Index a = 0; a < errors.rows(); ++a) {
      const double alpha = alphas[a] * Sum(training.weights) / total_weight;
      const Network network(units, SolveSums(context, pass, sums, training.Head(1), alpha).weights);
      errors(a, f) = Sum(SquaredLoss().OfRows(network.Predict(context, held.inputs), held));
    }
  });
  RidgeByFolds best{alphas[alphas.size() / 2]};
  for (Index a = 0; a < errors.rows() && folds.count() > 0; ++a) {
    if (Sum(errors.Row(a)) < best.error) best = {alphas[a], Sum(errors.Row(a))};
  }
  return best;
}

SolveOptions WithRidgeForGroups(const Context& context, const Units& units, const Population& rows,
                                SolveOptions options) {
  constexpr Index kMostRows = 10'000;
  if (options.alpha || rows.sample.Head(1).groups.empty()) return options;
  const Sample head = rows.sample.Head(kMostRows);
  options.alpha = RidgeByFolds::Of(context, units, head, options).alpha * rows.rows / head.rows();
  return options;
}

}  // namespace rbfnet
