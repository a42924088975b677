// The standard error of a surface, from the sites around each place.
//
// A kernel is a covariance but for one factor, so the kriging variance says how the error varies
// with the sites' layout. The factor comes from how well nearby sites predict each other, so rough
// ground gets larger errors than a plain; and from how well thinned sites do, for a place far from
// any.
#pragma once

#include "interpolation/local_fits.h"

namespace rbfnet {

class ErrorMap {
 public:
  /// Borrows the levels, which are of the system's sites. `values` has a row for each output.
  /// No value of the surface rests on over `most_sites`.
  ErrorMap(const Context& context, System system, const Levels& levels, MatrixView values,
           Index most_sites);

  /// A row for each point, and a column for each output. A share of the smoothing may count as
  /// detail that the sites are too far apart to show, and not as noise.
  [[nodiscard]] Matrix Std(const Context& context, MatrixView points,
                           double share_of_smoothing) const;

 private:
  double GainOfMoreSites(const Context& context) const;

  // But for their factors, which are written to `amplitudes` unless that is empty.
  Vector Variances(const Context& context, MatrixView points, Index wanted,
                   MutableView amplitudes) const;
  void Amplitudes(std::span<const Neighbor> found, std::span<double> amplitudes) const;

  System system_;
  const Levels& levels_;
  Index most_sites_;
  double gain_ = 1;    // On every variance.
  Matrix squares_;     // Of each site's score, for each output.
  Vector spacings_;    // Of each level.
  Matrix amplitudes_;  // The mean square score of each level, for each output.
};

}  // namespace rbfnet
