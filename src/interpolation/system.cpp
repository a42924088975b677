#include "interpolation/system.h"

#include "interpolation/direct_sum.h"

namespace rbfnet {

System System::Take(std::span<const Index> rows) const {
  return {basis, degree, TakeRows(sites, rows), rbfnet::Take(smoothing, rows), rounding};
}

double Yardstick(std::span<const double> values) {
  const auto [low, high] = std::ranges::minmax(values);
  return std::max(high - low + 1e-9 * std::max(-low, high), std::numeric_limits<double>::min());
}

Matrix EvaluateDirectly(const Context& context, const System& system, const Tail& tail,
                        const Solution& solution, MatrixView points) {
  Matrix values = DirectSums(context, system.basis, system.sites, solution.coefficients, points);
  AddScaled(1, tail.Evaluate(solution.polynomial, points).flat(), values.flat());
  return values;
}

Matrix DifferentiateDirectly(const Context& context, const System& system, const Tail& tail,
                             const Solution& solution, MatrixView points) {
  Matrix gradients =
      DirectGradients(context, system.basis, system.sites, solution.coefficients, points);
  for (Index k = 0; k < points.cols(); ++k) {
    const Matrix slopes = tail.Evaluate(solution.polynomial, points, k);
    for (Index o = 0; o < slopes.rows(); ++o) {
      for (Index i = 0; i < points.rows(); ++i) gradients(i, o * points.cols() + k) += slopes(o, i);
    }
  }
  return gradients;
}

Matrix ResidualsAt(const Context& context, const System& system, const Tail& tail,
                   MatrixView values, std::span<const Index> sites, const Solution& solution) {
  Matrix residuals =
      EvaluateDirectly(context, system, tail, solution, TakeRows(system.sites, sites));
  for (Index o = 0; o < values.rows(); ++o) {
    for (Index n = 0; n < residuals.cols(); ++n) {
      const Index i = sites[n];
      residuals(o, n) =
          values(o, i) - residuals(o, n) - system.smoothing[i] * solution.coefficients(o, i);
    }
  }
  return residuals;
}

void Judge(MatrixView residuals, MatrixView values, std::span<const Index> sites,
           Solution& solution) {
  solution.residual = 0;
  for (Index o = 0; o < values.rows(); ++o) {
    const double yardstick = Yardstick(values.Row(o));
    for (Index n = 0; n < residuals.cols(); ++n) {
      const double share = std::fmin(std::abs(residuals(o, n)) / yardstick, kInfinity);
      if (share > solution.residual) solution.worst_site = sites[n];
      solution.residual = std::max(solution.residual, share);
    }
  }
}

}  // namespace rbfnet
