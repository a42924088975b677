// The default fit: the error places the units, and validation decides the rest.
#pragma once

#include "rows/training_rows.h"
#include "validation/validated.h"

namespace rbfnet {

/// Whether the options leave growth free to move centres and widths.
bool GrowsFreely(const FitOptions& options);

/// Races the recipes on folds of the rows, chooses among them, and trains the choice on all the
/// rows. Each part of the held rows is predicted by what the other parts would have chosen.
Trained Grow(const Context& context, const TrainingRows& rows, const Population& population,
             const FitOptions& options);

}  // namespace rbfnet
