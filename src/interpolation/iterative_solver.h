// Preconditioned conjugate gradients on fast sums: linear time and memory.
#pragma once

#include "interpolation/fast_sum.h"
#include "interpolation/preconditioner.h"

namespace rbfnet {

class IterativeSolver {
 public:
  /// The sites must be in coarse-first order. The system and its tail are borrowed.
  IterativeSolver(const Context& context, const System& system, const Tail& tail);

  /// Aims for a residual under `tolerance`, and reports the one that direct summation finds.
  Solution Solve(const Context& context, MatrixView values, double tolerance) const;

 private:
  Vector Multiply(const Context& context, const FastSum& sum,
                  std::span<const double> coefficients) const;
  double Drift(const Context& context, MatrixView values, const Solution& solution,
               MatrixView residual) const;
  Solution Iterate(const Context& context, const FastSum& sum, MatrixView values, Matrix start,
                   double tolerance) const;

  const System& system_;
  const Tail& tail_;
  Preconditioner preconditioner_;
  FastSum usual_sum_;
};

}  // namespace rbfnet
