// The classic ways to let the target place the units.
#pragma once

#include <cstdint>
#include <functional>

#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

struct SupervisedOptions {
  Index max_units = 100;

  /// Whether to stop once more units no longer pay, instead of going on to `max_units`.
  bool stop_at_best = false;

  bool intercept = true;
  std::uint64_t seed = 0;

  /// For SelectByOls: a ridge, as a share of the rows' total weight, that keeps rounding from
  /// deciding the choice.
  double relative_ridge = 1e-11;

  /// Sees the unit count and each output's training RMSE as units are added, and returns true to
  /// stop.
  std::function<bool(Index units, std::span<const double> errors)> done = {};
};

/// Orthogonal least squares, as in MATLAB's newrb: the positions of the
/// `candidates` that explain most of the targets, best first. It takes
/// O(rows candidates^2) time.
[[nodiscard]] std::vector<Index> SelectByOls(const Context& context, const Units& candidates,
                                             const Sample& sample,
                                             const SupervisedOptions& options);

/// Fritzke's supervised growing neural gas. Each width is the mean length of the unit's edges.
/// With a `start`, it goes on from that network.
[[nodiscard]] Units GrowGas(const Context& context, const Sample& sample,
                            const SupervisedOptions& options, const Network* start = nullptr);

}  // namespace rbfnet
