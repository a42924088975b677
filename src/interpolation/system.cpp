#include "interpolation/system.h"

#include "core/random.h"
#include "interpolation/direct_sum.h"

namespace rbfnet {

System System::Take(std::span<const Index> rows) const {
  return {basis, degree, TakeRows(sites, rows), rbfnet::Take(smoothing, rows), rounding};
}

double System::KernelNoise() const {
  const Bounds bounds = Bounds::Of(sites);
  Matrix ends(1, PaddedRows(2));
  ends(0, 1) = SquaredDistance(bounds.low, bounds.high);
  // The thin plate passes through zero at a distance of one.
  const double power = std::pow(ends(0, 1), ScalingPower(basis) / 2.0);
  kernels::Best().activate(basis, ends, {}, nullptr);
  return kEpsilon * std::sqrt(size()) *
         std::max({power, std::abs(ends(0, 0)), std::abs(ends(0, 1))});
}

double Yardstick(std::span<const double> values) {
  const auto [low, high] = Extremes(values);
  return std::max(high - low + 1e-9 * std::max(-low, high), std::numeric_limits<double>::min());
}

Matrix EvaluateDirectly(const Context& context, const System& system, const Tail& tail,
                        const Solution& solution, MatrixView points, const Partials& partials) {
  Matrix sums =
      DirectSums(context, system.basis, partials, system.sites, solution.coefficients, points);
  tail.Add(solution.polynomial, points, partials, sums);
  return sums;
}

Matrix ResidualsAt(const Context& context, const System& system, const Tail& tail,
                   MatrixView values, std::span<const Index> sites, const Solution& solution) {
  Matrix residuals =
      Transposed(EvaluateDirectly(context, system, tail, solution, TakeRows(system.sites, sites)));
  for (Index o = 0; o < values.rows(); ++o) {
    for (Index n = 0; n < residuals.cols(); ++n) {
      const Index i = sites[n];
      residuals(o, n) =
          values(o, i) - residuals(o, n) - system.smoothing[i] * solution.coefficients(o, i);
    }
  }
  return residuals;
}

std::vector<Index> SitesToCheck(MatrixView coefficients, MatrixView residuals, Index groups) {
  Random random(0);
  std::vector<Index> sites;
  for (Index group = 0; group < groups; ++group) {
    const Index first = coefficients.cols() * group / groups;
    const Index count = coefficients.cols() * (group + 1) / groups - first;
    for (const MatrixView numbers : {coefficients, residuals}) {
      Vector largest(count);
      for (Index o = 0; o < numbers.rows(); ++o) {
        for (Index n = 0; n < count; ++n)
          largest[n] = std::max(largest[n], std::abs(numbers(o, first + n)));
      }
      if (!numbers.empty()) sites.push_back(first + ArgMax(largest));
    }
    sites.push_back(first + random.Below(count));
  }
  return sites;
}

double WorstResidual(MatrixView residuals, MatrixView values) {
  double worst = 0;
  for (Index o = 0; o < values.rows(); ++o) {
    const double yardstick = Yardstick(values.Row(o));
    for (const double residual : residuals.Row(o))
      worst = std::max(worst, std::fmin(std::abs(residual) / yardstick, kInfinity));
  }
  return worst;
}

}  // namespace rbfnet
