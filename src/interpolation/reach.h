// How far places are from a survey.
#pragma once

#include "rbfnet/core/context.h"
#include "spatial/levels.h"

namespace rbfnet {

/// Factors on the axes that give the sites' box sides of one length, if its own are so unlike that
/// they may well be in different units, as a depth or a date beside a map's axes often is. Else
/// they are all one. The first `tied` axes are known to share a unit.
Vector NaturalScales(MatrixView sites, Index tied);

class Reach {
 public:
  /// Distances are taken after these factors on the axes. Sites that lie on the globe have one
  /// coordinate more than `dimensions`.
  Reach(Matrix sites, Vector scales, Index dimensions);

  /// From each point to its nearest site.
  [[nodiscard]] Vector Distances(const Context& context, Matrix points) const;

  /// The distance beyond which a point counts as far from the data.
  double limit() const { return limit_; }

 private:
  Matrix Scaled(Matrix points) const;

  Vector scales_;
  Matrix sites_;
  Levels levels_{sites_};
  double limit_ = 0;
};

}  // namespace rbfnet
