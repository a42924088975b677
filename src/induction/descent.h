// Moves the thresholds, widths and weights of a set of rules, all together, by the method of
// Levenberg and Marquardt.
#pragma once

#include "induction/objective.h"

namespace rbfnet {

enum class Moving { kAll, kWeights };

/// Takes at most this many steps, and a few more for those that fail. No weight crosses to a sign
/// that the trends forbid.
[[nodiscard]] Expansion Descend(const Objective& objective, Expansion from, int steps,
                                Moving moving = Moving::kAll);

}  // namespace rbfnet
