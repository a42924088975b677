// The system of a network with a unit on every observation:
//
//   K c + Q' p = values,   Q c = 0
//
// K is the kernel, with any noise on its diagonal, and the rows of Q span a trend. An interpolant
// solves it, and so does a Gaussian process with a flat prior on the trend. The trend is projected
// out, so K need be definite only on what is left, as that of a thin-plate spline is.
#pragma once

#include <optional>

#include "linalg/dense.h"

namespace rbfnet {

class KernelSystem {
 public:
  enum class Method { kCholesky, kLu };

  /// Writes the rows of K from `first` on, which are padded.
  using Rows = std::function<void(Index first, MutableView rows)>;

  /// `trend` is Q, with orthonormal rows. It takes O(size^3) time.
  KernelSystem(const Context& context, Matrix trend, const Rows& kernel,
               Method method = Method::kCholesky);

  Index size() const { return trend_.cols(); }
  Index freedom() const { return size() - trend_.rows(); }

  /// False if Cholesky's method found the kernel not definite. Nothing else may then be called.
  bool factored() const { return lu_ || !factor_.empty(); }

  /// Replaces each row of values with its coefficients c.
  void Solve(MutableView rows) const;

  /// The trend's coefficients p that go with those.
  [[nodiscard]] Matrix Trend(MatrixView values, MatrixView coefficients) const;

  /// The symmetric P for which c = P values. An observation that is left out is missed by c_i /
  /// P_ii (Rippa 1999), and in a process that error has the variance 1 / P_ii.
  [[nodiscard]] Matrix Precision() const;

  // These two need Cholesky's method.

  /// Of K without the trend, as the restricted likelihood has it (Patterson and Thompson 1971).
  double LogDeterminant() const;

  /// How much of a process's variance the observations take away at some points. Both arguments
  /// have a row for each point: its kernel with each observation, and its value of each row of Q.
  [[nodiscard]] Vector ExplainedVariances(Matrix kernels, MatrixView trends) const;

 private:
  void RemoveTrend(MutableView rows) const;
  MatrixView lower() const { return factor_.Cols(0, size()); }

  Matrix trend_;
  Matrix trend_kernel_;  // Q K
  Matrix trend_gram_;    // Q K Q'
  double filler_ = 1;    // The eigenvalue that the trend is given.
  Matrix factor_;
  std::optional<linalg::Lu> lu_;
};

}  // namespace rbfnet
