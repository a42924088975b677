#include "interpolation/iterative_solver.h"

#include <utility>

#include "core/lazy.h"
#include "core/random.h"

namespace rbfnet {
namespace {

constexpr int kMaxSteps = 300;
constexpr int kStalledSteps = 25;

// The drift is measured at few sites, and stopping early costs the next round little.
constexpr double kDriftMargin = 30;

double Largest(std::span<const double> values) {
  return std::max(std::ranges::max(values), -std::ranges::min(values));
}

// The fast sum errs most beside the largest coefficients, and the iteration where its residual is
// largest.
std::vector<Index> SitesToCheck(std::span<const double> coefficients,
                                std::span<const double> residuals, Index groups) {
  Random random(0);
  const Index size = std::ssize(coefficients);
  std::vector<Index> sites;
  for (Index group = 0; group < groups; ++group) {
    const Index first = size * group / groups;
    const Index count = size * (group + 1) / groups - first;
    for (const std::span<const double> values : {coefficients, residuals}) {
      sites.push_back(std::ranges::max_element(values.subspan(first, count), {},
                                               [](double value) { return std::abs(value); }) -
                      values.begin());
    }
    sites.push_back(first + random.Below(count));
  }
  return sites;
}

}  // namespace

IterativeSolver::IterativeSolver(const Context& context, const System& system, const Tail& tail)
    : system_(system),
      tail_(tail),
      preconditioner_(context, system),
      usual_sum_(context, system.basis, system.sites, system.sites,
                 FastSum::UsualAccuracy(system.basis, system.sites.cols())) {}

Vector IterativeSolver::Multiply(const Context& context, const FastSum& sum,
                                 std::span<const double> coefficients) const {
  Vector product = sum(context, coefficients);
  for (std::size_t i = 0; i < product.size(); ++i)
    product[i] += system_.smoothing[i] * coefficients[i];
  return product;
}

// How far the iteration's own residual is from the true one, at a few sites.
double IterativeSolver::Drift(const Context& context, MatrixView values, const Solution& solution,
                              MatrixView residual) const {
  const std::vector<Index> sites = SitesToCheck(solution.coefficients.flat(), residual.Row(0), 32);
  Matrix drift = ResidualsAt(context, system_, tail_, values, sites, solution);
  AddScaled(-1, Take(residual.Row(0), sites), drift.flat());
  return Largest(drift.flat());
}

Solution IterativeSolver::Iterate(const Context& context, const FastSum& sum, MatrixView values,
                                  Matrix start, double tolerance) const {
  const double yardstick = Yardstick(values.Row(0));
  Matrix residual(values);
  if (Largest(start.flat()) > 0)
    AddScaled(-1, Multiply(context, sum, start.flat()), residual.flat());
  Solution solution{std::move(start), tail_.Remove(residual)};
  Vector direction(system_.size());
  double previous = 1;
  double least = kInfinity;
  // Once the coefficients have nearly settled, the drift says how far it is worth going.
  double settled = 1e-2 * Largest(residual.flat()) / yardstick;
  double goal = 0.8 * tolerance;
  for (int step = 0, last_gain = 0; step < std::min(kMaxSteps, last_gain + kStalledSteps); ++step) {
    const double share = Largest(residual.flat()) / yardstick;
    if (share < settled) {
      settled = 0;
      const double drift = Drift(context, values, solution, residual) / yardstick;
      if (drift > tolerance) goal = kDriftMargin * drift;
    }
    if (!(share > goal)) break;
    if (share < least / 2) std::tie(least, last_gain) = std::pair(share, step);
    context.Progress("iterating", std::log(least) / std::log(tolerance));

    // Scaled, so that no product of two residuals overflows.
    Vector unit(residual.flat().begin(), residual.flat().end());
    Scale(unit, 1 / yardstick);
    const Vector suggestion = preconditioner_(context, unit);
    const double agreement = Dot(unit, suggestion);
    Scale(direction, agreement / std::exchange(previous, agreement));
    AddScaled(1, suggestion, direction);
    const Vector image = Multiply(context, usual_sum_, direction);
    const double length = yardstick * agreement / Dot(direction, image);
    if (!std::isfinite(length) || length <= 0) break;
    AddScaled(length, direction, solution.coefficients.flat());
    AddScaled(-length, image, residual.flat());
    AddScaled(1, tail_.Remove(residual).flat(), solution.polynomial.flat());
  }
  const std::vector<Index> sites = SitesToCheck(solution.coefficients.flat(), residual.flat(), 64);
  Judge(ResidualsAt(context, system_, tail_, values, sites, solution), values, sites, solution);
  return solution;
}

// The iteration cannot see the fast sum's own error. When the check does, a finer sum gives the
// true residual, and the usual one is good enough to solve for the correction.
Solution IterativeSolver::Solve(const Context& context, MatrixView values, double tolerance) const {
  Solution all;
  std::vector<Lazy<FastSum>> finer(kMaxAccuracy + 1);
  for (Index o = 0; o < values.rows(); ++o) {
    Solution best =
        Iterate(context, usual_sum_, values.Rows(o, 1), Matrix(1, system_.size()), tolerance);
    for (int accuracy = FastSum::UsualAccuracy(system_.basis, system_.sites.cols());
         accuracy < kMaxAccuracy && best.residual > tolerance;) {
      accuracy = FastSum::NextAccuracy(accuracy, best.residual / tolerance);
      const FastSum& sum =
          finer[accuracy].Get(context, system_.basis, system_.sites, system_.sites, accuracy);
      Solution next =
          Iterate(context, sum, values.Rows(o, 1),
                  best.residual < 1 ? best.coefficients : Matrix(1, system_.size()), tolerance);
      if (next.residual < best.residual) best = std::move(next);
    }
    all.coefficients.Append(best.coefficients);
    all.polynomial.Append(best.polynomial);
    if (best.residual > all.residual)
      std::tie(all.residual, all.worst_site) = std::pair(best.residual, best.worst_site);
  }
  return all;
}

}  // namespace rbfnet
