// The three phases in turn: centres, widths, output weights.
#pragma once

#include "rbfnet/training/options.h"
#include "training/job.h"
#include "training/trained.h"
#include "training/training_rows.h"

namespace rbfnet {

/// Here "grow", which has been denied some freedom, is orthogonal least squares and then
/// refinement.
Trained FitClassic(const Job& job, const TrainingRows& rows, const Population& population,
                   const FitOptions& options);

/// How many units a classic method takes if it is not told.
Index UsualUnitCount(Index rows);

}  // namespace rbfnet
