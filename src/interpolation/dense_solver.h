#pragma once

#include "interpolation/system.h"
#include "solvers/kernel_system.h"

namespace rbfnet {

/// Factors an interpolant's whole system, in O(sites^3) time and O(sites^2) memory: by Cholesky,
/// with a faint ridge if rounding spoils that, or by LU if it is not definite.
class DenseSolver {
 public:
  /// Both are borrowed.
  DenseSolver(const Context& context, const System& system, const Tail& tail);

  Solution Solve(const Context& context, MatrixView values) const;

  /// For each value, what the other sites predict there.
  Matrix LeaveOneOut(MatrixView values) const;

 private:
  KernelSystem Factor(const Context& context, double ridge, KernelSystem::Method method) const;
  KernelSystem FactorSomehow(const Context& context);
  double Check(const Context& context, MatrixView values, const Solution& solution) const;
  Solution SolveBy(const Context& context, const KernelSystem& factors, double ridge,
                   MatrixView values) const;
  Matrix SolveStrip(const KernelSystem& factors, double ridge, MatrixView values,
                    MutableView coefficients) const;

  const System& system_;
  const Tail& tail_;
  double ridge_ = 0;
  KernelSystem factors_;
};

}  // namespace rbfnet
