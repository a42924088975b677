// partial_fit for a Gaussian process, whose rows are few enough to fit them all again.
#pragma once

#include "rbfnet/training/fit.h"
#include "rows/training_rows.h"

namespace rbfnet {

/// Nothing, if the model is no process, or its rows have become too many for one. `widened` is
/// its encoding, with ranges that take in the batch.
std::optional<FitResult> WithMoreRuns(const Context& context, const FitResult& previous,
                                      const Encoding& widened, const Batch& batch,
                                      const FitOptions& options);

}  // namespace rbfnet
