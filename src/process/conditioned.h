// One Gaussian process, given the runs. With the constant integrated out, and a factor a on the
// covariance K for each output, the evidence against it is
//
//   sum over the outputs of (freedom log a + log det K + y'P y / a) / 2
//
// where P is the precision of KernelSystem. Unless the noise is known, the best a has a closed
// form.
#pragma once

#include "process/covariance.h"
#include "solvers/kernel_system.h"

namespace rbfnet {

class Conditioned {
 public:
  /// Borrows its arguments. `features` are those of a Trend at the runs.
  Conditioned(const Context& context, const Runs& runs, MatrixView features,
              const Covariance& covariance);

  /// If not, nothing else may be called.
  bool sound() const { return system_.factored(); }

  /// The best factor on the covariance for each output.
  Vector Amplitudes() const;

  double Cost(std::span<const double> amplitudes) const;

  /// The derivatives of that cost by the logarithm of each number of the covariance.
  Covariance Derivatives(std::span<const double> amplitudes) const;

  // The mean has a row of each of these for each output.
  const Matrix& weights() const { return weights_; }  ///< On the covariance with each observation.
  Matrix TrendWeights() const;
  const Vector& constants() const { return constants_; }

  /// At some points, given the trend's `features` there: the mean of each output, and last the
  /// variance before any amplitude.
  Matrix Moments(const Probes& points, MatrixView features) const;

  /// The same at each run, from the other runs alone. The variance includes the noise.
  Matrix LeftOutMoments() const;

 private:
  Matrix Kernel();
  MatrixView UsedFeatures(MatrixView features) const {
    return features.Rows(0, std::ssize(covariance_.trend_variances));
  }
  Matrix ScaledFeatures(MatrixView features) const;
  double SumOfSquares(Index output) const;
  Index freedom() const { return system_.freedom() + repeats(); }
  Index repeats() const { return covariance_.noise > 0 ? runs_.repeats : 0; }

  const Runs& runs_;
  const Covariance& covariance_;
  Matrix features_;  // Each times the root of its variance.
  TermBlocks terms_;
  Vector noises_;  // Of each observation.
  Matrix kernel_;
  KernelSystem system_;
  Matrix weights_;
  Vector constants_;
};

}  // namespace rbfnet
