// The default fit: the error places the units, and validation decides the rest.
#pragma once

#include "training/job.h"
#include "training/trained.h"
#include "training/training_rows.h"

namespace rbfnet {

/// Whether the options leave growth free to move centres and widths.
bool GrowsFreely(const FitOptions& options);

Trained Grow(const Job& job, const TrainingRows& rows, const Population& population,
             const FitOptions& options);

}  // namespace rbfnet
