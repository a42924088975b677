// Several targets, each with units of its own.
//
// Shared units suit targets that are alike. But one that is mostly noise would call a halt long
// before a clean one is learned, and targets that were measured on different rows have no loss in
// common.
#pragma once

#include "rows/training_rows.h"
#include "validation/validated.h"

namespace rbfnet {

/// Whether the options allow it: the networks must be plain, so that their sum is one too.
bool CanGrowApart(const FitOptions& options, Index outputs);

/// Grows a network for each target on the rows that have it. A held-out row has only the target
/// that it judged; the others are NaN.
Trained GrowApart(const Context& context, const TrainingRows& rows, const FitOptions& options);

}  // namespace rbfnet
