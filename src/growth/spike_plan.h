// The first half of fitting spikes: their rates. These need no other network, so they come before
// the race, where they show which recipes are not worth finishing.
#pragma once

#include "growth/sample.h"
#include "solvers/spike_solver.h"

namespace rbfnet {

struct SpikePlan {
  /// Unset if spikes do not suit the table, or there is no room or time for them.
  static std::optional<SpikePlan> For(const Training& training, const GrowthSample& sample,
                                      const InputMap& map, const FitOptions& options);

  /// As many centres as fit beside `other_units`, in the memory and the time that are left. Zero if
  /// that is too few to be of use.
  Index AffordableCenters(const Context& context, const FitOptions& options, Index other_units,
                          Index twins) const;

  Sample rows;     ///< Those of a group share their noise, so together they weigh as one.
  Matrix centred;  ///< What stands in for their targets, less the `means`.
  Vector means = {};
  double spread = 0;  ///< The root mean square of those.
  SpikePrior prior = {};

  Index useful_centers = 0;  ///< More than these would add little.
  double seconds = 0;
  double optimism = 0;  ///< How much the rates flatter the held rows, as a share of the loss.

  /// The mean loss that the spikes should reach by themselves. Infinite if there is no telling.
  double expected_loss = kInfinity;
};

}  // namespace rbfnet
