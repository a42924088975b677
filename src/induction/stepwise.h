// Which rules to add, and which rules and clauses to drop. Each choice is a stepwise regression on
// the terms of an Expansion, so it allows for all the other rules moving to make the best of it.
#pragma once

#include "induction/objective.h"

namespace rbfnet {

/// The draft with the best `count` of the candidates, or fewer if the rest are far from paying
/// their price. Each moves at most `most_outputs`, and starts with weights of zero.
[[nodiscard]] Expansion WithBestRules(const Objective& objective, const Draft& draft,
                                      const Draft& candidates, Index count, Index most_outputs);

/// The draft without the rules that do not pay their price, and as many more as leave `most`. It
/// keeps at least `fewest`.
[[nodiscard]] Draft WithoutWorstRules(const Objective& objective, const Expansion& at, Index most,
                                      Index fewest = 0);

/// The draft without the clauses and levels that do not pay their price, up to one in each rule.
/// Unset if all do.
[[nodiscard]] std::optional<Draft> WithoutIdleClauses(const Objective& objective,
                                                      const Draft& draft);

/// The draft without the tilts that do not pay their price.
[[nodiscard]] Draft WithoutIdleTilts(const Objective& objective, const Expansion& at);

}  // namespace rbfnet
