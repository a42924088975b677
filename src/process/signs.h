// What a table's looks say of whether it holds the runs of a simulator.
#pragma once

#include "rows/training_rows.h"

namespace rbfnet {

/// False for columns that no simulator has, such as dates or gaps, and for targets that a plane
/// fits exactly, which growth finds with far fewer units.
bool MayBeRuns(const Context& context, const TrainingRows& rows);

/// Whether each input is spread far more evenly than chance would have it, as in a Latin hypercube
/// or a Sobol sequence. Such designs are made for simulators, which have no noise.
bool IsSpaceFilling(MatrixView inputs);

}  // namespace rbfnet
