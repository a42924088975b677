#include "interpolation/global_solver.h"

#include <numeric>

#include "core/fail.h"
#include "interpolation/direct_sum.h"

namespace rbfnet {
namespace {

// Up to these sizes a dense solve takes seconds. Kernels with a scale of their own iterate badly
// when flat, and smooth ones slowly in three dimensions.
constexpr Index kQuickDense = 6000;
constexpr Index kTolerableDense = 16'000;

constexpr Index kCheckedPoints = 64;

// In three dimensions the usual fast sum seldom does better.
constexpr double kUsualErrorInSpace = 3e-8;

}  // namespace

bool GlobalSolver::PrefersIteration(Index columns) const {
  const Index size = system_.size();
  if (size <= kAlwaysDense || system_.sites.cols() > 3 ||
      system_.degree < MinimumDegree(system_.basis))
    return false;
  const bool smoothed_matern = system_.basis >= Basis::kMatern12 &&
                               system_.basis <= Basis::kMatern52 && system_.smoothing[0] > 0 &&
                               system_.sites.cols() < 3;
  const bool slow = (ScalingPower(system_.basis) == 0 && !smoothed_matern) ||
                    (ScalingPower(system_.basis) > 2 && system_.sites.cols() == 3);
  if (slow && size <= kQuickDense) return false;
  return size > kTolerableDense ||
         2'000'000 * columns < Square(size);  // Each column iterates on its own.
}

std::optional<Solution> GlobalSolver::Iterate(const Context& context, MatrixView values) const try {
  context.RequireMemory(
      system_.size() * (500.0 + 12 * Preconditioner::NeighborCount(system_) + 24 * values.rows()),
      Format("solving on {} sites", system_.size()),
      "pass neighbors=50 to solve around each query instead");
  return iterative_.Get(context, system_, sites_.tail())
      .Solve(context, values, sites_.options().tolerance);
} catch (const IllPosed&) {
  return {};
}

// The tail absorbs a constant exactly. Taking it out first keeps the rounding in proportion to the
// values' range, by which the fit is judged, and not to their level.
Solution GlobalSolver::Solve(const Context& context, MatrixView values) const {
  if (system_.degree < 0) return SolveAndCheck(context, values);
  Matrix centered(values);
  Vector levels;
  for (Index o = 0; o < values.rows(); ++o) {
    const auto [low, high] = std::ranges::minmax(values.Row(o));
    const double level = levels.emplace_back(std::midpoint(low, high));
    const bool flat = high - level <= 4 * kEpsilon * std::abs(level);
    for (double& value : centered.Row(o)) value = flat ? 0 : value - level;
  }
  Solution solution = SolveAndCheck(context, centered);
  for (Index o = 0; o < values.rows(); ++o) solution.polynomial(o, 0) += levels[o];
  return solution;
}

Solution GlobalSolver::SolveAndCheck(const Context& context, MatrixView values) const {
  const double tolerance = sites_.options().tolerance;
  const bool iterates = PrefersIteration(values.rows());
  std::optional<Solution> best = iterates ? Iterate(context, values) : std::nullopt;
  const bool dense_fits =
      system_.size() <= kTolerableDense && 16.0 * Square(system_.size()) <= context.memory();
  if (!iterates || (dense_fits && (!best || best->residual > tolerance))) {
    Solution dense = Dense(context).Solve(context, values);
    if (!best || dense.residual < best->residual) best = std::move(dense);
  }
  if (!best)
    Fail<IllPosed>(
        "these sites give the iteration no sound start, and are too many for a dense solve; pass "
        "neighbors=50, or a lower `degree`");
  if (best->residual > std::max(kWorstResidual, tolerance))
    sites_.FailToFit(best->residual, best->worst_site);
  return std::move(*best);
}

Matrix GlobalSolver::Evaluate(const Context& context, const Solution& solution, MatrixView values,
                              MatrixView points) const {
  const Index dimensions = points.cols();
  const double pairs_per_point =
      static_cast<double>(system_.size()) * points.rows() / (system_.size() + points.rows());
  if (system_.size() <= kAlwaysDense || dimensions > 3 ||
      pairs_per_point < (dimensions == 3 ? 4000 : 800)) {
    return EvaluateDirectly(context, system_, sites_.tail(), solution, points);
  }
  std::vector<Index> checked = Iota(kCheckedPoints);
  for (Index& row : checked) row = row * (points.rows() - 1) / (kCheckedPoints - 1);
  const Matrix expected =
      EvaluateDirectly(context, system_, sites_.tail(), solution, TakeRows(points, checked));
  // Direct sums carry the rounding that the fit's residual shows, so no more can be asked.
  const double allowed = std::max(sites_.options().tolerance / 2, solution.residual);

  int accuracy = FastSum::UsualAccuracy(system_.basis, dimensions);
  if (dimensions == 3 && allowed < kUsualErrorInSpace)
    accuracy = FastSum::NextAccuracy(accuracy, kInfinity);
  while (accuracy <= kMaxAccuracy) {
    const FastSum sum(context, system_.basis, system_.sites, points, accuracy);
    Matrix result = sites_.tail().Evaluate(solution.polynomial, points);
    double excess = 0;
    for (Index o = 0; o < result.rows() && excess <= 1; ++o) {
      AddScaled(1, sum(context, solution.coefficients.Row(o)), result.Row(o));
      const double limit = allowed * std::max(Yardstick(values.Row(o)), Yardstick(expected.Row(o)));
      for (Index n = 0; n < kCheckedPoints; ++n)
        excess = std::max(
            excess, std::fmin(std::abs(result(o, checked[n]) - expected(o, n)) / limit, kInfinity));
    }
    if (excess <= 1) return result;
    accuracy = FastSum::NextAccuracy(accuracy, excess);
  }
  return EvaluateDirectly(context, system_, sites_.tail(), solution, points);
}

}  // namespace rbfnet
