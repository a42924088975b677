// Conjugate gradients on an interpolant's system, in linear time and memory.
//
// Where sites crowd under a smooth kernel, some eigenvalues lie below the error of any fast sum,
// and the iteration stalls. A faint ridge lifts them. Smooth data hardly needs those modes, so it
// is still fitted, as the check shows: that is always of the system without the ridge.
#pragma once

#include "core/lazy.h"
#include "interpolation/fast_sum.h"
#include "interpolation/preconditioner.h"

namespace rbfnet {

class IterativeSolver {
 public:
  /// The sites must be in coarse-first order. The system and its tail are borrowed.
  IterativeSolver(const System& system, const Tail& tail) : system_(system), tail_(tail) {}

  /// Aims for a residual under `tolerance`, and reports the one that direct summation finds. It
  /// gives up on a batch of outputs once its sums have cost `budget`, as FastSum counts.
  /// @throws IllPosed if there is no sound preconditioner.
  Solution Solve(const Context& context, MatrixView values, double tolerance, double budget) const;

 private:
  class Run;

  /// In units of the kernel's rounding.
  static constexpr std::array<double, 4> kRidges = {0, 1, 1e2, 1e4};

  const System& system_;
  const Tail& tail_;
  std::array<Lazy<Preconditioner>, kRidges.size()> preconditioners_;
  std::array<Lazy<FastSum>, kMaxAccuracy + 1> sums_;
};

}  // namespace rbfnet
