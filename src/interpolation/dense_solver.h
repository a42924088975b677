#pragma once

#include <optional>

#include "interpolation/system.h"
#include "linalg/dense.h"

namespace rbfnet {

/// Factors the kernel with the polynomials projected out: by Cholesky, or by LU
/// if that is not definite. It takes O(sites^3) time and O(sites^2) memory.
class DenseSolver {
 public:
  /// The tail must have full rank. Both are borrowed.
  DenseSolver(const Context& context, const System& system, const Tail& tail);

  /// Replaces each row of values with its kernel coefficients.
  void Apply(MutableView rows) const;

  Solution Solve(const Context& context, MatrixView values) const;

  /// For each value, what the other sites predict there (Rippa 1999).
  Matrix LeaveOneOut(MatrixView values) const;

 private:
  Matrix Projected(const Context& context);

  const System& system_;
  const Tail& tail_;
  double filler_ = 1;  // The eigenvalue that the polynomials are given.
  Matrix cholesky_;
  std::optional<linalg::Lu> lu_;
};

}  // namespace rbfnet
