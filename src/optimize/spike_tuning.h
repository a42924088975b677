// Chooses the rates of spikes by the evidence and the error with each row left out.
//
// Those cost the cube of the rows, so each step of Adam sees one small patch of them. Random
// patches show the large scales, and patches of nearest neighbours the small ones.
#pragma once

#include "core/moments.h"
#include "core/random.h"
#include "rbfnet/core/context.h"
#include "rbfnet/core/rows.h"
#include "solvers/spike_solver.h"

namespace rbfnet {

/// A point holds the logs of each scale's rates along the `axes` and of its height, and then of the
/// slope and the noise.
class SpikeSearch {
 public:
  SpikeSearch(Index inputs, std::vector<Index> axes, std::vector<Index> coded)
      : inputs_(inputs), axes_(std::move(axes)), coded_(std::move(coded)) {}

  Index axes() const { return std::ssize(axes_); }
  Vector Start(Random& random) const;
  SpikePrior PriorAt(std::span<const double> point) const;

  /// Lowers the highest rates until a layer can hold them, for inputs of these ranges.
  void Confine(std::span<double> point, std::span<const Moments> inputs) const;

  struct Cost {
    double value = 0;  ///< With the prior on the rates. Infinite if it cannot be worked out.
    double error = 0;
    double leverage = 0;
    Vector gradient;
  };

  /// As CostOfPatch, in the `least` precision that will do.
  Cost CostAt(std::span<const double> point, const Sample& patch, double evidence_share,
              Arithmetic least) const;

 private:
  Index inputs_;
  std::vector<Index> axes_;
  std::vector<Index> coded_;
};

struct TunedSpikes {
  SpikePrior prior;
  double error = 0;  ///< The mean square among neighbours, with each row left out.
  double leverage = 1;
};

/// The targets must be centred, with a variance of about one. `inputs` describe all the rows that
/// may become centres.
TunedSpikes TuneSpikes(const Context& context, const SpikeSearch& search, const Sample& rows,
                       std::span<const Moments> inputs, Random& random);

}  // namespace rbfnet
