#include "interpolation/dense_solver.h"

#include "core/format.h"
#include "interpolation/direct_sum.h"

namespace rbfnet {

namespace {

KernelSystem Factored(const Context& context, const System& system, const Tail& tail) {
  context.RequireMemory(16.0 * Square(system.size()),
                        Format("a dense solve on {} sites", system.size()),
                        "pass neighbors=50 to solve around each query instead");
  const Matrix columns = Columns(system.sites);
  const auto kernel = [&](Index first, MutableView rows) {
    KernelBlock(system.basis, system.sites.Rows(first, rows.rows()), columns, rows);
    for (Index i = 0; i < rows.rows(); ++i) rows(i, first + i) += system.smoothing[first + i];
  };
  if (system.degree >= MinimumDegree(system.basis)) {
    KernelSystem definite(context, tail.basis(), kernel);
    if (definite.factored()) return definite;
  }
  return {context, tail.basis(), kernel, KernelSystem::Method::kLu};
}

}  // namespace

DenseSolver::DenseSolver(const Context& context, const System& system, const Tail& tail)
    : system_(system), tail_(tail), factors_(Factored(context, system, tail)) {}

Solution DenseSolver::Solve(const Context& context, MatrixView values) const {
  Solution solution{Matrix(values), {}};
  Apply(solution.coefficients);
  Matrix rest =
      DirectSums(context, system_.basis, system_.sites, solution.coefficients, system_.sites);
  for (Index o = 0; o < rest.rows(); ++o) {
    for (Index i = 0; i < rest.cols(); ++i)
      rest(o, i) = values(o, i) - rest(o, i) - system_.smoothing[i] * solution.coefficients(o, i);
  }
  solution.polynomial = tail_.Remove(rest);
  Judge(rest, values, Iota(system_.size()), solution);
  return solution;
}

Matrix DenseSolver::LeaveOneOut(MatrixView values) const {
  const Matrix precision = factors_.Precision();
  Matrix predictions(values);
  Apply(predictions);
  for (Index i = 0; i < system_.size(); ++i) {
    for (Index o = 0; o < values.rows(); ++o)
      predictions(o, i) = values(o, i) - predictions(o, i) / precision(i, i);
  }
  return predictions;
}

}  // namespace rbfnet
