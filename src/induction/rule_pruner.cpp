#include "induction/rule_pruner.h"

#include "induction/descent.h"
#include "induction/stepwise.h"

namespace rbfnet {

std::optional<Network> WithFewerRules(const Training& training, const RuleSet& rules,
                                      const Sample& rows, const Network& network,
                                      const std::function<bool(const Network&)>& allowed) {
  constexpr Index kMostRows = 12'000;
  constexpr int kSteps = 6;
  const Sample seen = WithUnitWeights(rows.Head(kMostRows));
  const Objective objective = rules.ObjectiveOn(training, seen);
  const Draft draft = rules.DraftOf(objective, network);
  // An average of several searches has too many rules to train, and most are nearly copies.
  const bool averaged =
      !network.weights().linear.empty() || network.units().count() > rules.limits().rules;
  Expansion at = averaged ? WithBestRules(objective, objective.StartingValue(),
                                          {draft.begin() + 1, draft.end()}, rules.limits().rules,
                                          rules.limits().outputs)
                          : objective.Expand(draft);
  std::optional<Network> smallest;
  for (bool drops = !averaged; !drops || at.rules() > 1; drops = true) {
    const Index fewer = at.rules() - std::max<Index>(1, at.rules() / 10);
    if (drops) at = objective.Expand(WithoutWorstRules(objective, at, fewer, fewer));
    at = Descend(objective, std::move(at), drops ? kSteps : 4 * kSteps);
    const Network smaller = rules.NetworkOf(objective, at.draft);
    if (!allowed(smaller)) break;
    smallest = smaller;
  }
  return smallest;
}

}  // namespace rbfnet
