// One step of learning online: new rows join a fit's memory, and its weights follow.
#pragma once

#include "rbfnet/training/fit.h"
#include "rows/training_rows.h"

namespace rbfnet {

/// `previous` must have its memory. The weights of `batch` have already faded with their age.
FitResult Updated(const Context& context, const FitResult& previous, const TrainingRows& batch,
                  const FitOptions& options);

/// How many units a gas may have by now. It grows in step with the rows.
Index GasUnits(const FitOptions& options, Index rows);

}  // namespace rbfnet
