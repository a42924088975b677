// Ridge regression from accumulated sums, with its leave-one-out predictions.
#pragma once

#include "linalg/dense.h"
#include "solvers/probe.h"

namespace rbfnet {

struct RidgeFit {
  Matrix coefficients;  ///< A row for each output.
  double alpha = 0;
  Matrix held_out;  ///< Centred like the probe's targets.

  /// From a solve by Cholesky.
  Matrix factor = {};
  Vector leverages = {};
};

/// The problem with its intercept eliminated: features and targets less their means.
class RidgeProblem {
 public:
  RidgeProblem(Sums sums, Probe probe, bool intercept);

  /// By Cholesky. Needs sums in Gram form.
  RidgeFit Solve(const Context& context, double alpha) const;

  /// From one eigendecomposition or SVD, which also chooses alpha if it is unset.
  RidgeFit SolveSpectral(const Context& context, std::optional<double> alpha) const;

  /// Chooses alpha with a few Cholesky solves, which threads share and which can be stopped.
  RidgeFit Search(const Context& context) const;

  /// By accelerated gradient descent. Needs sums in Gram form. Nothing if it does not converge.
  std::optional<Matrix> Descend(const Context& context, double alpha) const;

  SolveResult Finish(const Design& design, RidgeFit fit) const;

  /// Below this, rounding outweighs the ridge.
  double FloorAlpha() const;

 private:
  struct Modes;
  Modes Decompose(const Context& context) const;
  double ChooseAlpha(const Context& context, const Modes& modes) const;
  Matrix LeaveOneOut(const Modes& modes, double alpha) const;
  double Loss(MatrixView held_out) const;
  void Correct(RidgeFit& fit, const std::function<void(Matrix&)>& solve) const;
  MatrixView Block() const { return sums_.matrix.Rows(1, size_).Cols(1, size_); }
  MatrixView TargetBlock() const { return sums_.matrix.Rows(1 + size_, outputs_).Cols(1, size_); }

  Sums sums_;
  Probe probe_;
  Index size_;
  Index outputs_;

  double mean_leverage_ = 0;  // Per unit of weight: what the intercept adds.
  double trace_ = 0;          // Of the features' Gram matrix before centring.
  Vector means_;              // Of the features, then the targets.
};

}  // namespace rbfnet
