#pragma once

#include "interpolation/system.h"
#include "solvers/kernel_system.h"

namespace rbfnet {

/// Factors an interpolant's whole system: by Cholesky, or by LU if it is not definite. It takes
/// O(sites^3) time and O(sites^2) memory.
class DenseSolver {
 public:
  /// The tail must have full rank. Both are borrowed.
  DenseSolver(const Context& context, const System& system, const Tail& tail);

  /// Replaces each row of values with its kernel coefficients.
  void Apply(MutableView rows) const { factors_.Solve(rows); }

  Solution Solve(const Context& context, MatrixView values) const;

  /// For each value, what the other sites predict there.
  Matrix LeaveOneOut(MatrixView values) const;

 private:
  const System& system_;
  const Tail& tail_;
  KernelSystem factors_;
};

}  // namespace rbfnet
