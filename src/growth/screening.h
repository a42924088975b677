// On a very wide table, a step of training is slow, and a unit that looks faintly at every input
// sees only noise. So sparse units get only the inputs that show some promise (Fan and Lv 2008).
#pragma once

#include "optimize/training.h"

namespace rbfnet {

/// About rows / log(rows) of them, in order; or none if the table is not so wide. The choice
/// flatters these rows, so each fold must make its own.
std::vector<Index> PromisingInputs(const Training& training, const Sample& rows);

}  // namespace rbfnet
