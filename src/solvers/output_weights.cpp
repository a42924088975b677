#include "rbfnet/solvers/output_weights.h"

#include "core/fail.h"
#include "network/locality.h"
#include "solvers/conjugate.h"
#include "solvers/ridge.h"

namespace rbfnet {
namespace {

// Past this size one eigendecomposition costs more than a search by Cholesky.
constexpr Index kMaxSpectralSize = 2000;

// A direct solve that takes less than this is too quick to be worth an iteration.
constexpr double kQuickDirectFlops = 5e11;

// Whether a ridge is too faint to steady the normal equations. The trace is estimated from the
// probe.
bool NeedsFactor(const Probe& probe, Index rows, double alpha) {
  double trace = 0;
  for (Index i = 0; i < probe.features.rows(); ++i)
    trace += probe.weights[i] * Dot(probe.features.Row(i), probe.features.Row(i));
  return alpha <= 1e-14 * trace * rows / probe.features.rows();
}

bool NeedsFactor(const Context& context, const Pass& pass, const Population& population,
                 double alpha) {
  return NeedsFactor(Probe::Of(context, pass, population.sample.Head(200), false), population.rows,
                     alpha);
}

bool IterationIsFaster(const Pass& pass, const Population& population,
                       std::optional<double> alpha) {
  const Index size = Design::SizeOf(pass.units.count(), pass.units.inputs(), pass.terms);
  const double direct = (population.rows + size / 3.0) * size * size;
  return direct > kQuickDirectFlops && alpha != 0.0 && !CellsOf(pass.units) &&
         1.5 * ConjugatePlan::For(pass, population, alpha.has_value()).flops < direct;
}

SummedSolution SolveDirectly(const Context& context, const Pass& pass, Sums sums, Probe probe,
                             std::optional<double> alpha, bool descend) {
  const bool factor = sums.form == Sums::Form::kFactor;
  const Design design(pass.units, pass.terms);
  const RidgeProblem problem(sums, std::move(probe), pass.terms.intercept);
  RidgeFit fit = factor  ? problem.SolveSpectral(context, alpha.value_or(0))
                 : alpha ? problem.Solve(context, *alpha)
                 : design.size() <= kMaxSpectralSize ? problem.SolveSpectral(context, alpha)
                                                     : problem.Search(context);
  // Where descent stalls, as it does under a faint ridge, the direct solution stands.
  if (descend && !factor)
    fit.coefficients = problem.Descend(context, fit.alpha).value_or(fit.coefficients);
  return {problem.Finish(design, std::move(fit)), std::move(sums)};
}

}  // namespace

void RequireRoomToSolve(const Context& context, Index features, bool pseudo_inverse) {
  const double matrices = pseudo_inverse || features <= kMaxSpectralSize ? 8 : 3;
  context.RequireMemory(8.0 * features * (matrices * features + 3 * kHeldOutRows),
                        Format("solving for {} weights at once", features),
                        "use fewer units, such as centers='kmeans' with n_units=2000");
}

SummedSolution Solve(const Context& context, Pass pass, const Population& population,
                     std::optional<double> alpha, Solver solver) {
  const Index size = Design::SizeOf(pass.units.count(), pass.units.inputs(), pass.terms);
  RequireRoomToSolve(context, size);
  // Small problems can afford to fall back on the direct solver, and so always agree with it.
  const bool small = size <= kMaxSpectralSize;
  const bool iterates = solver == Solver::kAuto ? IterationIsFaster(pass, population, alpha)
                                                : solver == Solver::kConjugateGradient;
  if (iterates && !(small && alpha && NeedsFactor(context, pass, population, *alpha))) {
    const auto [solution, converged] = SolveConjugate(
        context, pass, population, alpha, ConjugatePlan::For(pass, population, alpha.has_value()));
    if (converged || context.OutOfTime()) return solution;
    if (!small) {
      context.Note(
          "conjugate gradients stopped before they converged; a larger alpha helps, and the direct "
          "solver gives the exact weights");
      return solution;
    }
  }
  // Each probed row costs as much as one that is summed, which tells when the features are many.
  const bool thrifty = alpha && size > kMaxSpectralSize / 2 && population.rows > kHeldOutRows;
  Sample head = population.sample.Head(
      thrifty ? std::clamp(population.rows / 8, kHeldOutRows / 4, kHeldOutRows) : kHeldOutRows);
  const bool complete = head.rows() == population.rows;
  Probe probe = Probe::Of(context, pass, std::move(head), complete);
  const bool descend = solver == Solver::kGradient;
  if (alpha && NeedsFactor(probe, population.rows, *alpha)) {
    RequireRoomToSolve(context, size, true);
    pass.form = Sums::Form::kFactor;
  }
  return SolveDirectly(context, pass, population.sum(context, pass), std::move(probe), alpha,
                       descend);
}

SummedSolution SolveSums(const Context& context, const Pass& pass, Sums sums, const Sample& probe,
                         std::optional<double> alpha) {
  return SolveDirectly(context, pass, std::move(sums), Probe::Of(context, pass, probe, false),
                       alpha, false);
}

SolveResult SolveOutputWeights(const Context& context, const Units& units, const RowSource& rows,
                               const SolveOptions& options) {
  SummedSolution solved =
      Solve(context, {units, options.terms}, Population::Of(rows), options.alpha, options.solver);
  return {std::move(solved.weights), solved.alpha, std::move(solved.held_out)};
}

}  // namespace rbfnet
