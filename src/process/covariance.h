// The prior of a Gaussian process, up to one factor for each output. The function is a constant, a
// trend, and a few stationary terms:
//
//   cov(x, x') = sum_f variance_f t_f(x) t_f(x') + sum_s height_s phi(r_s(x, x'))
//   r_s(x, x')^2 = sum_k rate_sk (x_k - x'_k)^2
//
// Given the runs, its mean is a network: each term puts a unit on every run, and the trend's
// features t are the inputs and a few units on each input alone.
#pragma once

#include "network/hidden_layer.h"
#include "process/runs.h"

namespace rbfnet {

/// The inputs, and then for each of them rows of ever narrower units across its range.
class Trend {
 public:
  static constexpr Index kLevels = 4;

  /// What a unit is for.
  struct Curve {
    Index input = 0;
    Index level = 0;  ///< Each is half as wide as the last.
  };

  /// Spans the `points`, and returns a Curve for each of its units.
  static std::pair<Units, std::vector<Curve>> UnitsFor(MatrixView points, Basis basis);

  explicit Trend(Units units) : units_(std::move(units)), layer_(units_) {}

  const Units& units() const { return units_; }

  /// A row for each feature, and a column for each observation.
  [[nodiscard]] Matrix Features(const Probes& probes) const;

 private:
  Units units_;
  HiddenLayer layer_;
};

struct Covariance {
  Basis basis = Basis::kGaussian;  ///< Only a Gaussian takes slopes.
  Matrix rates;                    ///< Terms by inputs.
  Vector heights;
  Vector trend_variances;  ///< Of the first features. Any others are unused.
  double noise = 0;        ///< The variance of a value of weight one about the function.
  double slope_noise = 0;  ///< The same for a slope, as a share of the slope's own variance.
};

/// The stationary terms between two sets of observations.
class TermBlocks {
 public:
  /// Borrows its arguments.
  TermBlocks(const Covariance& covariance, const Probes& left, const Probes& right);

  /// Adds them all to a matrix with a row for each observation on the left.
  void AddTo(MutableView matrix) const;

  /// For observations against themselves. Given the symmetric derivatives of a cost by the entries
  /// of that matrix, writes those by the logarithms of the rates and heights.
  void Differentiate(MatrixView pulls, Covariance& derivatives) const;

 private:
  void ForEachPairWithSlope(Index term, const auto& visit) const;

  const Covariance& covariance_;
  const Probes& left_;
  const Probes& right_;

  // For each term: phi and its derivative by r^2, between the points, with padded rows.
  std::vector<Matrix> values_;
  std::vector<Matrix> slopes_;
};

}  // namespace rbfnet
