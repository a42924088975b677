// Tilting a threshold across several columns.
//
// Rules whose weights keep to one sign cannot add up to a step along a diagonal, such as that of
// tanh(x + y), however many there are. One tilted clause is that step.
#pragma once

#include "induction/objective.h"

namespace rbfnet {

/// Lets each rule of one clause tilt toward the other columns that matter, trains, and keeps the
/// tilts that pay their price.
[[nodiscard]] Expansion WithTilts(const Objective& objective, Draft draft, int steps);

}  // namespace rbfnet
