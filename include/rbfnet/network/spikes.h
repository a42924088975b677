// Units with a corner at their centre, for what is rough in real tables: steps, interactions along
// the axes, and rows that nearly repeat.
//
//   g_sj(x) = exp(-sum_k rate_sk |x_k - c_jk|)
//   y(x)   += sum_s height_s sum_j g_sj(x) w_j
//
// Each centre j is a training row, and carries a unit at each of a few scales s. A unit is a
// product of one membership for each input, so it is a fuzzy rule as a Gaussian one is. Together
// they are the mean of a Gaussian process whose kernel is a sum of products of Laplace kernels.
#pragma once

#include "rbfnet/core/matrix.h"

namespace rbfnet {

struct SpikeShape {
  Matrix rates;    ///< Scales by inputs. Zero ignores an input.
  Vector heights;  ///< One for each scale.

  /// Inputs that hold a category's code. There the distance is 0 if two are equal, and else 1.
  std::vector<Index> coded = {};

  Index scales() const { return rates.rows(); }
};

struct Spikes {
  SpikeShape shape;
  Matrix centers;  ///< Centres by inputs.
  Matrix weights;  ///< Centres by outputs.

  /// Of the units. All those of the first scale come first.
  Index count() const { return shape.scales() * centers.rows(); }
};

}  // namespace rbfnet
