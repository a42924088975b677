// The three phases in turn: centres, widths, output weights.
#pragma once

#include "rbfnet/training/options.h"
#include "training/trained.h"
#include "training/training_rows.h"

namespace rbfnet {

Trained FitClassic(const Context& context, const TrainingRows& rows, const FitOptions& options);

}  // namespace rbfnet
