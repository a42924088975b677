#include "interpolation/dense_solver.h"

#include "core/format.h"
#include "core/numeric.h"
#include "interpolation/direct_sum.h"

namespace rbfnet {

DenseSolver::DenseSolver(const Context& context, const System& system, const Tail& tail)
    : system_(system), tail_(tail), factors_(FactorSomehow(context)) {}

KernelSystem DenseSolver::Factor(const Context& context, double ridge,
                                 KernelSystem::Method method) const {
  context.RequireMemory((method == KernelSystem::Method::kLu ? 16.0 : 9.0) * Square(system_.size()),
                        Format("a dense solve on {} sites", system_.size()),
                        "pass neighbors=50 to solve around each query instead");
  const Matrix columns = Columns(system_.sites);
  const auto kernel = [&](Index first, MutableView rows) {
    KernelBlock(system_.basis, system_.sites.Rows(first, rows.rows()), columns, rows);
    for (Index i = 0; i < rows.rows(); ++i)
      rows(i, first + i) += system_.smoothing[first + i] + ridge;
  };
  return {context, tail_.basis(), kernel, method};
}

// Past a few sites, the smoothest kernels need the ridge so often that an attempt without it would
// be wasted.
KernelSystem DenseSolver::FactorSomehow(const Context& context) {
  const bool smoothest = IsVerySmooth(system_.basis) && system_.size() > 200;
  for (const double noises : {0, 3, 100}) {
    if (system_.degree < MinimumDegree(system_.basis) || (noises == 0 && smoothest)) continue;
    ridge_ = noises > 0 ? noises * system_.KernelNoise() : 0;
    KernelSystem factors = Factor(context, ridge_, KernelSystem::Method::kCholesky);
    if (factors.factored()) return factors;
  }
  ridge_ = 0;
  return Factor(context, 0, KernelSystem::Method::kLu);
}

// The ridge takes ridge * c from each value, so the next solve aims that much higher. Returns the
// polynomial.
Matrix DenseSolver::SolveStrip(const KernelSystem& factors, double ridge, MatrixView values,
                               MutableView coefficients) const {
  constexpr int kMostSolves = 5;
  Matrix raised;
  MatrixView aims = values;
  for (int solves = 1;; ++solves) {
    Copy(aims, coefficients);
    factors.Solve(coefficients);
    if (ridge == 0 || solves == kMostSolves) break;
    Matrix next(values);
    for (Index o = 0; o < next.rows(); ++o) AddScaled(ridge, coefficients.Row(o), next.Row(o));
    Matrix change(aims);
    AddScaled(-1, next.flat(), change.flat());
    if (WorstResidual(change, values) < 1e-12) break;
    aims = raised = std::move(next);
  }
  return tail_.OnMonomials(factors.Trend(aims, coefficients));
}

Solution DenseSolver::SolveBy(const Context& context, const KernelSystem& factors, double ridge,
                              MatrixView values) const {
  constexpr Index kOutputsPerStrip = 256;
  Solution solution{Matrix(values.rows(), values.cols()), Matrix(values.rows(), tail_.count())};
  context.ParallelFor(CeilDiv(values.rows(), kOutputsPerStrip), [&](Index strip) {
    const Index first = strip * kOutputsPerStrip;
    const Index count = std::min(kOutputsPerStrip, values.rows() - first);
    Copy(SolveStrip(factors, ridge, values.Rows(first, count),
                    solution.coefficients.Rows(first, count)),
         solution.polynomial.Rows(first, count));
  });
  solution.residual = Check(context, values, solution);
  return solution;
}

// To check many outputs would cost as much as to solve for them. But what rounding and the ridge
// take from a value is in proportion to the coefficients, so those outputs show the worst whose
// coefficients are the largest beside their range.
double DenseSolver::Check(const Context& context, MatrixView values,
                          const Solution& solution) const {
  constexpr Index kMostChecked = 64;
  Vector strains(values.rows());
  for (Index o = 0; o < values.rows(); ++o) {
    const std::span<const double> coefficients = solution.coefficients.Row(o);
    strains[o] =
        std::fmin(std::sqrt(Dot(coefficients, coefficients)) / Yardstick(values.Row(o)), kInfinity);
  }
  std::vector<Index> outputs = LargestFirst(strains);
  outputs.resize(std::min(kMostChecked, values.rows()));
  const Matrix some = TakeRows(values, outputs);
  return WorstResidual(ResidualsAt(context, system_, tail_, some, Iota(system_.size()),
                                   {TakeRows(solution.coefficients, outputs),
                                    TakeRows(solution.polynomial, outputs)}),
                       some);
}

Solution DenseSolver::Solve(const Context& context, MatrixView values) const {
  Solution solution = SolveBy(context, factors_, ridge_, values);
  if (ridge_ == 0 || solution.residual <= kWorstResidual) return solution;
  return SolveBy(context, Factor(context, 0, KernelSystem::Method::kLu), 0, values);
}

Matrix DenseSolver::LeaveOneOut(MatrixView values) const {
  const Matrix precision = factors_.Precision();
  Matrix predictions(values);
  factors_.Solve(predictions);
  for (Index i = 0; i < system_.size(); ++i) {
    for (Index o = 0; o < values.rows(); ++o)
      predictions(o, i) = values(o, i) - predictions(o, i) / precision(i, i);
  }
  return predictions;
}

}  // namespace rbfnet
