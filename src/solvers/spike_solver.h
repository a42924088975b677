// The weights of spikes: the mean of a Gaussian process.
//
// With a centre on each row that is exact. With fewer it is the subset of regressors (Silverman
// 1985): least squares on all the rows, under the penalty noise * w' K(centres, centres) w.
#pragma once

#include "rbfnet/core/context.h"
#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

inline constexpr const char* kUnsolvableSpikes =
    "the weights of the spikes cannot be solved; check for extreme inputs";

struct SpikePrior {
  SpikeShape shape;
  double slope = 1;  ///< The variance of each weight of a linear term.
  double noise = 1;  ///< The variance of a row of weight one.
};

/// Targets on some of the rows.
struct SpikeProblem {
  std::vector<Index> rows;  ///< In order.
  Matrix targets;           ///< For all the rows; only the chosen ones count.
};

struct SpikeSolution {
  Spikes spikes;
  Matrix linear;  ///< Outputs by inputs.

  /// `network` with these added, after their outputs are multiplied by `mixing`.
  Network AddedTo(const Network& network, MatrixView mixing) const;
};

/// Solves each problem with a centre on each of its rows.
std::vector<SpikeSolution> SolveSpikesExactly(const Context& context, const SpikePrior& prior,
                                              const Sample& rows,
                                              std::span<const SpikeProblem> problems);

/// Single is twice as fast, and gives way to double where it is too coarse.
enum class Arithmetic { kSingle, kDouble };

/// Solves each on those of the `chosen` rows that it has: a row that it must not see gets no
/// centre, as a fresh one would not. A row that several share is summed once.
std::vector<SpikeSolution> SolveSpikesOnCenters(const Context& context, const SpikePrior& prior,
                                                const Sample& rows,
                                                std::span<const SpikeProblem> problems,
                                                std::span<const Index> chosen, Arithmetic least);

}  // namespace rbfnet
