// Drops rules from a network of gates and trains the rest again, within the limits of its fit: what
// was readable stays so, and what was monotonic does too.
#pragma once

#include "induction/rule_set.h"

namespace rbfnet {

/// Drops the worst rule for as long as more than one is left and `allowed` says so of the result.
/// Nothing if not even one can go.
std::optional<Network> WithFewerRules(const Training& training, const RuleSet& rules,
                                      const Sample& rows, const Network& network,
                                      const std::function<bool(const Network&)>& allowed);

}  // namespace rbfnet
