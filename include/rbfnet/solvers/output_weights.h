// The last phase of every classic network: with the units fixed, minimise
// sum(weight * error^2) + alpha (|w|^2 + |V|^2). The intercept is free.
#pragma once

#include <optional>

#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// Leave-one-out residuals are taken on at most this many rows.
inline constexpr Index kHeldOutRows = 2000;

/// kAuto takes kConjugateGradient where the sizes make it faster, and otherwise kDirect.
enum class Solver { kAuto, kDirect, kConjugateGradient, kGradient };

/// Which of the network's weights exist.
struct Terms {
  bool intercept = true;
  bool slopes = false;
  bool linear = false;

  static Terms Of(const Weights& weights, bool intercept) {
    return {intercept, !weights.slopes.empty(), !weights.linear.empty()};
  }
};

struct SolveOptions {
  Terms terms = {};

  /// Zero gives the pseudo-inverse. If unset, it is chosen by leave-one-out
  /// error, or by generalized cross-validation past kHeldOutRows rows.
  std::optional<double> alpha = {};
  Solver solver = Solver::kAuto;
};

struct SolveResult {
  Weights weights;
  double alpha = 0;
  Matrix held_out;  ///< For each of the first rows, what a solve without it predicts.
};

/// @throws TooLarge unless a solve with this many weights for each output fits in memory.
void RequireRoomToSolve(const Context& context, Index features, bool pseudo_inverse = false);

/// Takes at most O(rows features^2) time and O(features^2) memory, a block of rows at a time.
/// @throws TooLarge before it allocates more than the context allows.
[[nodiscard]] SolveResult SolveOutputWeights(const Context& context, const Units& units,
                                             const RowSource& rows,
                                             const SolveOptions& options = {});

}  // namespace rbfnet
