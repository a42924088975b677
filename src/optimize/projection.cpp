#include "optimize/projection.h"

#include "core/fail.h"
#include "linalg/dense.h"
#include "linalg/minimize.h"

namespace rbfnet {

namespace {

bool IsLinearModel(const Units& units, Terms terms) {
  return terms.linear && !terms.slopes && units.count() == 1 && units.widths.flat();
}

// With more inputs than rows, a ridge's slopes lie in the span of the rows, so the search runs
// there.
TrainedNetwork ProjectInRowSpace(const Training& training, const Sample& rows, const Units& start,
                                 const ProjectionOptions& options) {
  using linalg::Product;
  auto [values, vectors] =
      linalg::SymmetricSpectrum(Product(rows.inputs, linalg::Transpose(rows.inputs)));
  const double floor = 1e-10 * std::ranges::max(values);
  for (Index n = 0; n < vectors.rows(); ++n)
    Scale(vectors.Row(n), values[n] > floor ? 1 / std::sqrt(values[n]) : 0);
  const Matrix axes = Product(vectors, rows.inputs);

  const Units flat{Matrix(1, axes.rows()), Matrix(1, axes.rows(), kInfinity), start.basis,
                   start.normalize};
  const TrainedNetwork small =
      Project(training, {Product(rows.inputs, linalg::Transpose(axes)), rows.targets, rows.weights},
              flat, {}, options);
  Weights weights = small.network.weights();
  weights.linear = Product(weights.linear, axes);
  return {Network(start, std::move(weights)), {}, small.alpha, small.cost};
}

}  // namespace

TrainedNetwork Project(const Training& training, const Sample& rows, const Units& start,
                       const WeightPrior& prior, const ProjectionOptions& options) {
  constexpr Index kFewInputs = 100;
  if (start.inputs() > std::max(rows.rows(), kFewInputs) && options.steps > 0 &&
      IsLinearModel(start, options.terms))
    return ProjectInRowSpace(training, rows, start, options);
  Evidence evidence(training, rows, start, options.terms, options.tied);
  Vector point = evidence.Start(prior);
  Vector gradient(point.size());
  double& log_alpha = point[0];
  for (int attempt = 0; attempt < 20; ++attempt, log_alpha = std::max(log_alpha, -20.0) + 5) {
    const Vector best = linalg::Minimize(
        std::ref(evidence), point, training.context.OutOfTime() ? 0 : options.steps,
        options.min_gain, [&] { return training.context.OutOfTime(); });
    const double cost = evidence(best, gradient);
    if (!std::isfinite(cost))
      continue;  // New units can make the last ridge too faint to solve with.
    if (!training.loss.quadratic()) evidence.SolveUnderLoss();
    return {evidence.ToNetwork(), evidence.prior(), evidence.alpha(), cost};
  }
  Fail("the output weights cannot be solved; check for extreme inputs or widths");
}

}  // namespace rbfnet
