#include "interpolation/global_solver.h"

#include <numeric>

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/direct_sum.h"
#include "interpolation/refusals.h"

namespace rbfnet {
namespace {

// Past this, a dense solve takes minutes.
constexpr Index kTolerableDense = 24'000;

}  // namespace

bool GlobalSolver::DenseFits(const Context& context) const {
  return system_.size() <= kTolerableDense && 9.0 * Square(system_.size()) <= context.memory();
}

// What an iteration may spend on each batch of outputs; zero if the dense solve should be cheaper.
// Costs are in the unit of CostOfPair.
double GlobalSolver::IterationBudget(const Context& context, Index outputs) const {
  const double size = system_.size();
  const bool in_space = system_.sites.cols() == 3;
  if (size <= kAlwaysDense || system_.sites.cols() > 3 ||
      system_.degree < MinimumDegree(system_.basis))
    return 0;
  if (!DenseFits(context)) return kInfinity;
  // The factorisation, then the kernel and its projection, then two triangles for each output.
  const double dense = size * size * (size / 120 + 5 + outputs / 10.0);
  const double set_up = size * Preconditioner::PricePerSite(system_).cost;
  // Outputs share the kernel, but not the products.
  const double sums = CeilDiv(outputs, FastSum::kOutputsAtOnce) + 0.3 * (outputs - 1);
  const double step =
      size * std::min(CostOfPair(system_.basis) * size / 2, in_space ? 7000.0 : 2500.0);
  const double steps = IsVerySmooth(system_.basis) && system_.smoothing[0] == 0 ? 16 : 8;
  // An iteration that fails should add no more than about a third to the dense solve after it.
  return set_up + steps * step * sums < dense ? std::max(2 * steps * step, dense / 3 / sums) : 0;
}

std::optional<Solution> GlobalSolver::Iterate(const Context& context, MatrixView values,
                                              double budget) const try {
  const double at_once = std::min(values.rows(), FastSum::kOutputsAtOnce);
  context.RequireMemory(system_.size() * (Preconditioner::PricePerSite(system_).bytes +
                                          300 * at_once + 24 * values.rows()),
                        Format("solving on {} sites", system_.size()),
                        "pass neighbors=50 to solve around each query instead");
  return iterative_.Solve(context, values, sites_.options().tolerance, budget);
} catch (const IllPosed&) {
  return {};
}

// The tail absorbs a constant exactly. Taking it out first keeps the rounding in proportion to the
// values' range, by which the fit is judged, and not to their level.
Solution GlobalSolver::Solve(const Context& context, Matrix values, bool again) const {
  if (system_.degree < 0) return SolveAndCheck(context, values, again);
  Vector levels;
  for (Index o = 0; o < values.rows(); ++o) {
    const auto [low, high] = Extremes(values.Row(o));
    const double level = levels.emplace_back(std::midpoint(low, high));
    const bool flat = high - level <= 4 * kEpsilon * std::abs(level);
    for (double& value : values.Row(o)) value = flat ? 0 : value - level;
  }
  Solution solution = SolveAndCheck(context, values, again);
  for (Index o = 0; o < values.rows(); ++o) solution.polynomial(o, 0) += levels[o];
  return solution;
}

Solution GlobalSolver::SolveAndCheck(const Context& context, MatrixView values, bool again) const {
  const double tolerance = sites_.options().tolerance;
  const double budget = IterationBudget(context, values.rows());
  std::optional<Solution> best = budget > 0 ? Iterate(context, values, budget) : std::nullopt;
  if (budget == 0 || (DenseFits(context) && (!best || best->residual > tolerance))) {
    Solution dense = Dense(context, again)->Solve(context, values);
    if (!best || dense.residual < best->residual) best = std::move(dense);
  }
  if (!best)
    Fail<IllPosed>(
        "these sites give the iteration no sound start, and are too many for a dense solve; pass "
        "neighbors=50, or a lower `degree`");
  if (best->residual > std::max(kWorstResidual, tolerance))
    FailToFit(sites_, values, best->residual);
  return std::move(*best);
}

}  // namespace rbfnet
