// Moves everything at once by Adam on minibatches, in float32: for many rows, or noisy ones.
#pragma once

#include "core/random.h"
#include "optimize/training.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// The two penalties stand beside the summed loss, and shrink with the root of
/// the mean loss at the start: exact data needs little of either.
struct MinibatchOptions {
  double passes = 20;  ///< Over the rows, within these bounds on the steps.
  Index min_steps = 1100;
  Index max_steps = 8000;

  double rate = 0.025;     ///< At its peak; it then falls to zero along a cosine.
  double weight_gain = 1;  ///< How much faster the consequents move than the units.
  double sparsity = 0;     ///< L1 on 1 / width: it makes rules ignore inputs.
  double ridge = 0;        ///< L2 on the consequents.
  double decay = 0;        ///< Of the consequents, for each unit of rate.
  double cohesion = 0;     ///< Of each input's widths toward their mean, likewise.
  double dropout = 0;      ///< The chance that a unit sits out a batch.
  double jitter = 0;       ///< Noise on each input, in its median gap between two rows.
};

/// Returns `start` if the descent diverges.
Network DescendMinibatches(const Training& training, const Sample& rows, const Network& start,
                           const MinibatchOptions& options, Random& random);

}  // namespace rbfnet
