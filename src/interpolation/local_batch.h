// Interpolation from a few neighbours, for several queries at once.
#pragma once

#include "interpolation/system.h"
#include "kernels/kernels.h"
#include "spatial/neighbors.h"

namespace rbfnet {

class LocalBatch {
 public:
  static constexpr Index kSize = kernels::kLanes<double>;

  LocalBatch(const System& system, Index neighbors);

  /// `smoothing` is the query's own, and matters only to its variance. `relative_ridge` adds to
  /// every smoothing that share of the kernel's change across the neighbourhood.
  void Set(Index lane, std::span<const double> query, std::span<const Neighbor> neighbors,
           double smoothing = 0, double relative_ridge = 0);
  void Solve();

  /// The value at the query is the sum of each neighbour's value times its weight.
  double Weight(Index lane, Index neighbor) const { return weights_(neighbor, lane); }
  void Interpolate(Index lane, std::span<const Neighbor> neighbors, MatrixView values,
                   MutableView column) const;
  double Variance(Index lane) const { return results_(0, lane); }

  /// Whether the neighbours settle the polynomial, and the kernel on them is definite, well clear
  /// of rounding.
  bool Sound(Index lane) const {
    return results_(1, lane) > 1e-12 && std::isfinite(Variance(lane));
  }

  /// Whether the variance stands clear of rounding too, as it does not beside a site that nearly
  /// coincides.
  bool Distinct(Index lane) const { return Sound(lane) && Variance(lane) > 1e-11 * changes_[lane]; }

 private:
  const System& system_;
  Monomials monomials_;
  Index size_;
  Matrix points_;  // A row for each axis, from the query, which comes last.
  Matrix scaled_;  // The neighbours, within the unit ball.
  Matrix smoothing_;
  Matrix matrix_;
  Matrix polynomials_;
  Matrix weights_;
  Matrix work_;
  Matrix results_;
  std::array<double, kSize> changes_ = {};  // Of the kernel across each neighbourhood, roughly.
};

}  // namespace rbfnet
