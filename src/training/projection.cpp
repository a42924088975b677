#include "training/projection.h"

#include "core/fail.h"
#include "linalg/dense.h"
#include "linalg/minimize.h"
#include "solvers/solve.h"

namespace rbfnet {

namespace {

bool IsLinearModel(const Units& units, Terms terms) {
  return terms.linear && !terms.slopes && units.count() == 1 &&
         std::ranges::count(units.widths.flat(), kInfinity) == units.inputs();
}

// With more inputs than rows, a ridge's slopes lie in the span of the rows, so the search runs
// there.
Projected ProjectInRowSpace(const Job& job, const Sample& rows, const Units& start,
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
  const Projected small =
      Project(job, {Product(rows.inputs, linalg::Transpose(axes)), rows.targets, rows.weights},
              flat, {}, options);
  Weights weights = small.network.weights();
  weights.linear = Product(weights.linear, axes);
  return {Network(start, std::move(weights)), {}, small.alpha, small.cost};
}

}  // namespace

Projected Project(const Job& job, const Sample& rows, const Units& start, const WeightPrior& prior,
                  const ProjectionOptions& options) {
  constexpr Index kFewInputs = 100;
  if (start.inputs() > std::max(rows.rows(), kFewInputs) && options.steps > 0 &&
      IsLinearModel(start, options.terms))
    return ProjectInRowSpace(job, rows, start, options);
  Evidence evidence(job, rows, start, options.terms, options.tied);
  Vector point = evidence.Start(prior);
  Vector gradient(point.size());
  double& log_alpha = point[0];
  for (int attempt = 0; attempt < 20; ++attempt, log_alpha = std::max(log_alpha, -20.0) + 5) {
    const Vector best =
        linalg::Minimize(std::ref(evidence), point, job.OutOfTime() ? 0 : options.steps,
                         options.min_gain, [&] { return job.OutOfTime(); });
    const double cost = evidence(best, gradient);
    if (!std::isfinite(cost))
      continue;  // New units can make the last ridge too faint to solve with.
    if (job.classes) evidence.SolveLogits();
    return {evidence.ToNetwork(), evidence.prior(), evidence.alpha(), cost};
  }
  Fail("the output weights cannot be solved; check for extreme inputs or widths");
}

Network StepLogits(const Context& context, const Population& population, const Network& network,
                   bool intercept) {
  const Anchor anchor{network, true};
  const Pass pass{network.units(), Terms::Of(network.weights(), intercept), anchor};
  return anchor.Moved(Solve(context, pass, population, kLogitDamping, Solver::kAuto).weights);
}

Network SolveLogits(const Context& context, const Population& population, const Units& units,
                    Terms terms, double alpha) {
  constexpr double kMaxValues = 2e7;
  const Index features = Design::SizeOf(units.count(), units.inputs(), terms);
  RequireRoomToSolve(context, features);
  const Job job{
      .context = context, .classes = true, .intercept = terms.intercept, .hold_widths = true};
  const WeightPrior prior{std::log(kLogitScale * std::max(alpha, 1e-9)), Vector(units.inputs())};
  const auto values = static_cast<Index>(std::min(kMaxValues, context.memory() / 100));
  const Sample head = population.sample.Head(std::max(kHeldOutRows, values / features));
  const Network network = Project(job, head, units, prior, {terms, false, 0}).network;
  return head.rows() < population.rows ? StepLogits(context, population, network, terms.intercept)
                                       : network;
}

}  // namespace rbfnet
