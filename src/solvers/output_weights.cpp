#include "rbfnet/solvers/output_weights.h"

#include "core/fail.h"
#include "solvers/ridge.h"

namespace rbfnet {
namespace {

// Past this size one eigendecomposition costs more than a search by Cholesky.
constexpr Index kMaxSpectralSize = 2000;

// Whether a ridge is too faint to steady the normal equations. The trace is estimated from the
// probe.
bool NeedsFactor(const Probe& probe, Index rows, double alpha) {
  double trace = 0;
  for (Index i = 0; i < probe.features.rows(); ++i)
    trace += probe.weights[i] * Dot(probe.features.Row(i), probe.features.Row(i));
  return alpha <= 1e-14 * trace * rows / probe.features.rows();
}

}  // namespace

void RequireRoomToSolve(const Context& context, Index features) {
  context.RequireMemory(8.0 * features * (6.0 * features + 3 * kHeldOutRows),
                        fmt::format("solving for {} weights at once", features),
                        "use fewer units, such as centers='kmeans' with n_units=2000");
}

SolveResult SolveOutputWeights(const Context& context, const Units& units, const RowSource& rows,
                               const SolveOptions& options) {
  const Design design(units, options.terms);
  RequireRoomToSolve(context, design.size());
  Sample head = rows.Head(kHeldOutRows);
  Probe probe{design.Rows(context, head.inputs), std::move(head.targets), std::move(head.weights)};
  const bool descend = options.solver == Solver::kGradient;
  const bool factor = options.alpha && !descend && NeedsFactor(probe, rows.rows(), *options.alpha);
  const RidgeProblem problem(
      Accumulate(context, design, rows, factor ? Sums::Form::kFactor : Sums::Form::kGram),
      std::move(probe), options.terms.intercept);

  RidgeFit fit = options.alpha && !factor ? problem.Solve(context, *options.alpha)
                 : factor || design.size() <= kMaxSpectralSize
                     ? problem.SolveSpectral(context, options.alpha)
                     : problem.Search(context);
  if (descend) {
    fit.alpha = options.alpha.value_or(fit.alpha);
    fit.coefficients = problem.Descend(context, fit.alpha);
  }
  return problem.Finish(design, std::move(fit));
}

}  // namespace rbfnet
