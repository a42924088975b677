// Whether a table's skewed columns are better read by their ranks.
#pragma once

#include "rbfnet/training/options.h"
#include "rows/training_rows.h"

namespace rbfnet {

/// The rows with their numbers warped, if the options allow. A heavy tail may hide a smooth effect
/// or carry a straight one, so unless told, a small Gaussian process is fitted both ways and the
/// evidence decides.
TrainingRows Warped(const Context& context, TrainingRows rows, const FitOptions& options);

}  // namespace rbfnet
