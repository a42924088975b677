// The objective of variable projection (Golub and Pereyra 1973): the output
// weights are solved exactly for any units, so only the units remain to be
// searched. Taking the weights as Gaussian and integrating them out (MacKay
// 1992) adds a log determinant, which chooses the ridge and discourages units
// that only fit noise:
//
//   (N / 2) log(error + alpha w'Kw) + (outputs / 2) log det(F'F / (alpha K) + I) + priors
//
// F holds the features and N counts the target values. K is the identity, or
// for tied units their own kernel matrix, which makes the network a Gaussian process.
#pragma once

#include "network/trainable_layer.h"
#include "optimize/training.h"
#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// The settings of the output weights' prior. Each search starts from the last one's.
struct WeightPrior {
  double log_alpha = -3;
  Vector log_gains = {};  ///< Of the linear term, for each input.
};

class Evidence {
 public:
  /// Tied units keep their centres and share one width for each input. The `rows` may be a summary
  /// of `row_count` others.
  Evidence(const Training& training, const Sample& rows, const Units& start, Terms terms, bool tied,
           std::optional<Index> row_count = {});

  /// The point of the search that stands for the starting units.
  Vector Start(const WeightPrior& prior) const;

  /// Moves to `point` and solves the weights there. Infinite if that fails. The `gradient` may
  /// be empty.
  double operator()(std::span<const double> point, std::span<double> gradient);

  /// These describe the last point.
  double alpha() const { return alpha_; }
  WeightPrior prior() const { return prior_; }
  Network ToNetwork() const;

  /// Solves the weights again, under a loss other than the squared error that the search used.
  void SolveUnderLoss();

 private:
  template <class T>
  struct Parts;
  template <class T>
  Parts<T> Split(std::span<T> point) const;

  void MoveTo(const Parts<const double>& point);
  void BuildFeatures();
  bool BuildPenalty();
  bool Solve();
  void Differentiate(const Parts<double>& gradient, MatrixView errors, double scale);
  double AddPriors(const Parts<const double>& point, const Parts<double>& gradient) const;

  const Training& training_;
  const Sample& rows_;
  double row_count_;
  Terms terms_;
  bool tied_;

  bool kernel_prior_;
  Index inputs_;
  Index unit_features_;  // They come first, then a constant, then the inputs of a linear term.
  TrainableLayer<double> layer_;
  Matrix powers_;
  Matrix center_powers_;
  Vector roots_;    // Of the rows' weights.
  Matrix targets_;  // Times those.

  WeightPrior prior_;
  double alpha_ = 0;
  Vector gains_;  // Of the constant and the inputs.
  Matrix activations_;
  Matrix slopes_;
  Matrix features_;
  Matrix kernel_;
  Matrix kernel_slopes_;
  Matrix penalty_;         // K
  Matrix penalty_factor_;  // Cholesky factors, of K and of F'F + alpha K.
  Matrix factor_;
  Matrix weights_;  // A row for each output.
};

}  // namespace rbfnet
