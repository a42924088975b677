// A signed distance from points on a surface and their normals (Carr and others 2001).
#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// What to interpolate: the points, then each moved along its normal, then each moved against it.
struct SignedDistances {
  /// Smoother kernels overshoot at noise and thin parts, and grow stray surfaces there.
  static constexpr Basis kKernel = Basis::kLinear;

  /// Normals point outward, and may have any length. One that is zero or NaN is unknown. Each step
  /// is about half the points' spacing, and less where another sheet of the surface comes near.
  /// @throws InvalidData.
  static SignedDistances Around(MatrixView points, MatrixView normals,
                                const Context& context = Context());

  Matrix sites;
  Matrix values;  ///< Negative inside.
};

}  // namespace rbfnet
