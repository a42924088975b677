// How badly the spikes' Gaussian process suits a small patch of rows. Its covariance is
//
//   K(x, z) = sum_s height_s g_s(x, z) + slope x.z + noise / weight [x is z]
//
// The cost mixes two measures (Rasmussen and Williams 2006, chapter 5). The evidence is steady, but
// takes the process at its word, and real tables are no such process. The error with each row left
// out is what users will see, but says little of the widest scale.
//
// Neither depends on the patch's amplitude: else the roughest region would set the rates for all.
#pragma once

#include "solvers/spike_solver.h"

namespace rbfnet {

struct PatchCost {
  double value = 0;
  double error = 0;     ///< The mean square, with each row left out.
  double leverage = 0;  ///< The mean share that a row has in its own fitted value.

  /// The derivative of the value by the logarithm of each rate, each height, the slope and the
  /// noise.
  SpikePrior by_log;
};

/// It is worked out in T, and is unset if K
/// is too nearly singular for that.
template <class T>
std::optional<PatchCost> CostOfPatch(const SpikePrior& prior, const Sample& patch,
                                     double evidence_share);

}  // namespace rbfnet
