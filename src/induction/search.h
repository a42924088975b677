// The search for a good set of rules. Each round adds a few, trains, and drops the worst. At first
// it keeps more than it may end with, since a rule's worth shows only once the others have settled.
#pragma once

#include "core/random.h"
#include "induction/objective.h"

namespace rbfnet {

struct RuleLimits {
  Index rules = 0;
  Index columns = 0;  ///< That one rule looks at.
  Index outputs = 0;  ///< That one rule moves.
  Index spare = 0;    ///< The rules over the limit that the first rounds may keep.
  bool tilts = false;
  int steps = 0;  ///< Of descent, after each change.
};

/// Takes at most this many rounds, and stops when time is out. It begins with the best of the
/// `seeds`, which are rules from other searches.
[[nodiscard]] Draft SearchRules(const Objective& objective, const Draft& seeds, RuleLimits limits,
                                int rounds, Random& random);

}  // namespace rbfnet
