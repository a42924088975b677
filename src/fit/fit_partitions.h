#pragma once

#include "rbfnet/training/fit.h"
#include "rows/partitions.h"

namespace rbfnet {

/// Surveys the rows for a sample, which places the units, and sums them all for the weights.
FitResult FitPartitions(const Context& context, const Partitions& partitions,
                        const FitOptions& options);

}  // namespace rbfnet
