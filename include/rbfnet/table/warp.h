// A monotone, piecewise-linear scale for one column.
#pragma once

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// It takes each knot to its value, and is flat beyond the first and the last, so that no wild cell
/// can carry a prediction far. Both are in the column's own units, and both increase. With no knots
/// it changes nothing, and with two it only clamps.
struct Warp {
  Vector knots;
  Vector values;

  bool bends() const { return knots.size() > 2; }
  bool sound() const;

  double operator()(double x) const;
  double Slope(double x) const;

  /// The way back. Beyond the ends it goes on straight.
  double Inverse(double value) const;

  /// Half the length of the stretch that it takes to `center` plus or minus `width`.
  double InverseWidth(double center, double width) const;
};

}  // namespace rbfnet
