// Chooses the rates of spikes by the evidence (Rasmussen and Williams 2006, chapter 5).
//
// The targets are taken to come from a Gaussian process with the covariance
//
//   K(x, z) = sum_s height_s g_s(x, z) + slope x.z + noise / weight [x is z]
//
// Its evidence costs the cube of the rows, so each step of Adam sees one small patch of them.
// Random patches show the large scales, and patches of nearest neighbours the small ones. Each
// patch has an amplitude of its own, which is integrated out: else the roughest region would set
// the rates for all.
#pragma once

#include "core/moments.h"
#include "core/random.h"
#include "rbfnet/core/context.h"
#include "rbfnet/core/rows.h"
#include "solvers/spike_solver.h"

namespace rbfnet {

/// A point holds the logs of each scale's rates along the `axes` and of its height, and then of the
/// slope and the noise.
class SpikeEvidence {
 public:
  SpikeEvidence(Index inputs, std::vector<Index> axes, std::vector<Index> coded)
      : inputs_(inputs), axes_(std::move(axes)), coded_(std::move(coded)) {}

  Index axes() const { return std::ssize(axes_); }
  Vector Start(Random& random) const;
  SpikePrior PriorAt(std::span<const double> point) const;

  /// Lowers the highest rates until a layer can hold them, for inputs of these ranges.
  void Confine(std::span<double> point, std::span<const Moments> inputs) const;

  /// The negative log evidence of a patch, for each output.
  double operator()(const Context& context, const Sample& patch, std::span<const double> point,
                    std::span<double> gradient) const;

 private:
  Index inputs_;
  std::vector<Index> axes_;
  std::vector<Index> coded_;
};

/// The targets must be centred, with a variance of about one. `inputs` describe all the rows that
/// may become centres.
SpikePrior TuneSpikes(const Context& context, const SpikeEvidence& evidence, const Sample& rows,
                      std::span<const Moments> inputs, Random& random);

}  // namespace rbfnet
