#include "optimize/projection.h"

#include "core/fail.h"
#include "core/moments.h"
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

// Two rows along each principal axis, with the same means and covariances as all of them. That is
// all that a linear model can see.
Sample WithSameMoments(const Context& context, const Sample& rows) {
  Matrix columns = Transposed(SideBySide(rows.inputs, rows.targets));
  const double total = Sum(rows.weights);
  Vector roots = rows.weights;
  for (double& root : roots) root = std::sqrt(root / total);
  const Index size = columns.rows();
  Matrix means(1, size);
  for (Index k = 0; k < size; ++k) {
    means(0, k) = Dot(columns.Row(k), rows.weights) / total;
    for (Index i = 0; i < rows.rows(); ++i)
      columns(k, i) = roots[i] * (columns(k, i) - means(0, k));
  }
  Matrix covariance(size, size);
  linalg::AddGram(context, columns, covariance);
  const auto [variances, axes] = linalg::SymmetricSpectrum(std::move(covariance));
  Matrix points;
  for (Index n = 0; n < 2 * size; ++n) {
    points.Append(means);
    const double reach = std::sqrt(size * std::max(variances[n / 2], 0.0));
    AddScaled(n % 2 == 0 ? reach : -reach, axes.Row(n / 2), points.Row(n));
  }
  return {Matrix(points.Cols(0, rows.inputs.cols())),
          Matrix(points.Cols(rows.inputs.cols(), rows.targets.cols())),
          Vector(2 * size, total / (2 * size))};
}

// Leaves the `evidence` at the best point that it found, and returns the cost there.
double Search(const Context& context, Evidence& evidence, const WeightPrior& prior,
              const ProjectionOptions& options) {
  Vector point = evidence.Start(prior);
  double& log_alpha = point[0];
  // New units can make the last ridge too faint to solve with.
  for (int attempt = 0; attempt < 20; ++attempt, log_alpha = std::max(log_alpha, -20.0) + 5) {
    const Vector best =
        linalg::Minimize(std::ref(evidence), point, context.OutOfTime() ? 0 : options.steps,
                         options.min_gain, [&] { return context.OutOfTime(); });
    if (const double cost = evidence(best, {}); std::isfinite(cost)) return cost;
  }
  Fail("the output weights cannot be solved; check for extreme inputs or widths");
}

WeightPrior LinearPrior(const Training& training, const Sample& rows, const Units& start,
                        const WeightPrior& prior, const ProjectionOptions& options) {
  const Sample summary = WithSameMoments(training.context, training.loss.StandIns(rows));
  // Classes stand in for themselves, and the evidence counts them in a way of its own.
  const Training on_stand_ins =
      training.loss.link() == Link::kSoftmax ? training : training.With(SquaredLoss());
  Evidence evidence(on_stand_ins, summary, start, options.terms, options.tied, rows.rows());
  Search(training.context, evidence, prior, options);
  return evidence.prior();
}

}  // namespace

TrainedNetwork Project(const Training& training, const Sample& rows, const Units& start,
                       const WeightPrior& prior, const ProjectionOptions& options) {
  constexpr Index kFewInputs = 100;
  const bool linear = options.steps > 0 && IsLinearModel(start, options.terms);
  if (linear && start.inputs() > std::max(rows.rows(), kFewInputs))
    return ProjectInRowSpace(training, rows, start, options);
  if (linear && rows.rows() > 5 * (start.inputs() + rows.targets.cols()))
    return Project(training, rows, start, LinearPrior(training, rows, start, prior, options),
                   {options.terms, options.tied, 0});
  Evidence evidence(training, rows, start, options.terms, options.tied);
  const double cost = Search(training.context, evidence, prior, options);
  if (!training.loss.quadratic()) evidence.SolveUnderLoss();
  return {evidence.ToNetwork(), evidence.prior(), evidence.alpha(), cost};
}

}  // namespace rbfnet
