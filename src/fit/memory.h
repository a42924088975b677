// What a fit keeps of its rows, so that it can learn from more.
#pragma once

#include "solvers/sums.h"

namespace rbfnet {

struct FitMemory {
  /// A fair sample in random order: to judge the model by, and to stand in for rows that are gone.
  Sample kept;
  Vector placed_units = {};  ///< For each of them, 1 if its target helped to place the units.

  Index rows = 0;
  double total_weight = 0;

  /// If `exact`, the weights are the solution of these. Otherwise they came from elsewhere, and the
  /// sums say only how firmly the rows so far hold them; until needed, they are empty.
  Sums sums = {};
  bool exact = false;
  double damping = 0;  ///< The ridge on a change to weights that are not exact.

  double unjudged_weight = 0;  ///< Since the model's errors and profile were last worked out.

  Vector class_factors = {};  ///< Those of the first fit, if its classes were weighed.
  Sample recent = {};     ///< Under forgetting, the latest rows in order, with their faded weights.
  Matrix gradients = {};  ///< Of the kept rows, if a Gaussian process was given any.

  static Index Capacity(const Network& network) {
    const Index features = Design::SizeOf(network.units().count(), network.inputs(),
                                          Terms::Of(network.weights(), true));
    return std::max(4 * features, std::clamp<Index>(1'000'000 / network.inputs(), 400, 4000));
  }
};

}  // namespace rbfnet
