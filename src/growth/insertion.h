// Two ways to add units where the loss is. Both leave the outputs nearly as they were.
#pragma once

#include "core/random.h"
#include "optimize/training.h"

namespace rbfnet {

/// Copies the units that answer for most of the loss, each to one of its badly served rows.
Network SplitUnits(const Training& training, const Network& network, const Sample& rows,
                   Index count, Random& random);

/// Tries many plain units that look at few inputs, some of them narrowings of
/// units that exist, and keeps those that best explain the residual. This finds
/// thresholds and interactions that a gradient from a wide start never sees.
Network AddSparseUnits(const Training& training, const Network& network, const Sample& rows,
                       Index count, Random& random);

}  // namespace rbfnet
