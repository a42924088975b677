// New rules to try. Each is a parent with one more clause, as in Friedman's MARS (1991), where a
// parent is a rule of the draft, or one with a clause left out.
#pragma once

#include "core/random.h"
#include "induction/objective.h"

namespace rbfnet {

/// The most promising children of some of the parents, found from histograms of the residuals. None
/// looks at more than `most_columns`, or contradicts the trends. They have no weights yet.
[[nodiscard]] Draft ProposeRules(const Objective& objective, const Expansion& at,
                                 Index most_columns, Random& random);

}  // namespace rbfnet
