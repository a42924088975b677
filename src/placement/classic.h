// The three classic phases in turn: centres, widths, output weights.
#pragma once

#include "rows/training_rows.h"
#include "validation/validated.h"

namespace rbfnet {

Trained FitClassic(const Context& context, const TrainingRows& rows, const Population& population,
                   const FitOptions& options);

/// Whether the options let the targets place the units, so that the rows of a fit flatter them.
bool TargetsPlaceUnits(const FitOptions& options);

}  // namespace rbfnet
