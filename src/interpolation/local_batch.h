// Interpolation from a few neighbours, for several queries at once.
#pragma once

#include "interpolation/system.h"
#include "kernels/kernels.h"
#include "spatial/neighbors.h"

namespace rbfnet {

class LocalBatch {
 public:
  static constexpr Index kSize = kernels::kLanes<double>;

  /// The partials are borrowed.
  LocalBatch(const System& system, Index neighbors, const Partials& partials);

  /// `smoothing` is the query's own, and matters only to its variance.
  void Set(Index lane, std::span<const double> query, std::span<const Neighbor> neighbors,
           double smoothing = 0);
  void Solve();

  /// A partial at the query is the sum of each neighbour's value times its weight.
  double Weight(Index lane, Index neighbor, Index partial = 0) const {
    return weights_(partial, neighbor * kSize + lane);
  }

  /// Those sums, by partial and then by row of `values`.
  void Interpolate(Index lane, std::span<const Neighbor> neighbors, MatrixView values,
                   std::span<double> sums) const;

  /// Of a value.
  double Variance(Index lane) const { return results_(0, lane) + own_variances_[lane]; }

  /// Whether the neighbours settle the polynomial, and the kernel on them is definite, well clear
  /// of rounding.
  bool Sound(Index lane) const {
    return results_(1, lane) > 1e-12 && std::isfinite(Variance(lane));
  }

  /// Whether the variance stands clear of rounding too, as it does not beside a site that nearly
  /// coincides.
  bool Distinct(Index lane) const {
    return Sound(lane) &&
           Variance(lane) > 1e-11 * std::pow(reaches_[lane], ScalingPower(system_.basis));
  }

 private:
  const System& system_;
  const Partials& partials_;
  Monomials monomials_;
  Index size_;
  Matrix origin_;
  Matrix at_origin_;  // Each partial of each monomial.
  Matrix points_;     // A row for each axis, from each neighbour to the query.
  Matrix scaled_;     // The neighbours around the query, within the unit ball.
  Matrix smoothing_;
  Matrix matrix_;
  Matrix polynomials_;
  Matrix kernels_;
  Matrix moments_;
  Matrix weights_;
  Matrix work_;
  Matrix results_;
  std::array<double, kSize> reaches_ = {};
  std::array<double, kSize> smoothings_ = {};  // The queries' own.
  std::array<double, kSize> own_variances_ = {};
};

}  // namespace rbfnet
