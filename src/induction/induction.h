// Fits a sum of rules whose conditions are clauses: few and short for a reader, or as many as pay
// for a model that must be monotonic.
//
// A rule that has a clause on a column with a trend is monotonic in it, and its weight is kept to
// the sign that makes it move the right way. So the sum keeps to the trend for any input at all.
// Where its size does not matter, a monotonic model is the average of several searches, blended
// with a linear model and followed by spikes on the free columns.
#pragma once

#include "rbfnet/training/options.h"
#include "rows/training_rows.h"
#include "validation/validated.h"

namespace rbfnet {

Trained InduceRules(const Context& context, const TrainingRows& rows, const FitOptions& options);

}  // namespace rbfnet
