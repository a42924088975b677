#include "induction/rule_set.h"

#include <ranges>

#include "core/fail.h"
#include "induction/descent.h"
#include "network/rounding.h"
#include "table/column_index.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr Index kReadableOutputs = 4;
constexpr Index kMonotonicRules = 48;
constexpr Index kMonotonicColumns = 5;

// A reader is misled by large weights that cancel, and by a threshold beyond the data. But those
// are how sigmoids follow a smooth curve closely.
constexpr RulePrior kReadablePrior{.weight = 1.7, .slope = 3, .slope_precision = 0.7};
constexpr RulePrior kSmoothPrior{.weight = 6, .slope = 1.5, .slope_precision = 1, .overhang = 4};

std::vector<int> TrendsOf(const InputMap& map, const Outputs& outputs, const Trends& asked) {
  std::vector<int> trends(map.columns().size());
  if (!asked.in_order.empty() && asked.in_order.size() != trends.size())
    Fail<InvalidOption>("monotonic_cst has {} values, but there are {} columns; give one for each",
                        asked.in_order.size(), trends.size());
  std::map<std::string, double> by_name = asked.by_name;
  for (const auto& [column, trend] : std::views::zip(map.columns(), asked.in_order))
    by_name[column.name] = trend;
  for (const auto& [name, trend] : by_name) {
    if (trend == 0) continue;
    const Index k = NumberNamedBy("monotonic_cst", map, name);
    if (map.columns()[k].wraps || trends[k] * trend < 0)
      Fail<InvalidOption>("monotonic_cst cannot hold for {}, which {}",
                          Quoted(map.columns()[k].name),
                          map.columns()[k].wraps ? "is periodic" : "is to both rise and fall");
    if (outputs.labels.size() > 2)
      Fail<InvalidOption>("monotonic_cst is for a regression or for two classes, but there are {}",
                          outputs.labels.size());
    trends[k] = static_cast<int>(trend);
  }
  return trends;
}

// The variance of what each rule adds, as the loss weighs the rows.
Vector Importances(const Expansion& at) {
  Vector importances;
  for (const auto& [rule, term] : std::views::zip(at.draft, at.first_terms))
    importances.push_back(Dot(rule.weights, rule.weights) *
                          (at.gram(term, term) - Square(at.gram(term, 0)) / at.gram(0, 0)));
  return importances;
}

}  // namespace

RuleSet::RuleSet(const InputMap& map, const Outputs& outputs, const FitOptions& options)
    : map_(map),
      outputs_(outputs),
      readable_(options.max_conditions.has_value()),
      trends_(TrendsOf(map, outputs, options.monotonic)) {
  if (readable_) {
    const Index rules = options.unit_count.value_or(kReadableRules);
    limits_ = {rules,
               options.max_conditions.value_or(1),
               kReadableOutputs,
               std::min(rules * 3 / 4, kReadableRules),
               false,
               2};
  } else {
    const Index rules = std::min(options.unit_count.value_or(kMonotonicRules), 2 * kMonotonicRules);
    limits_ = {rules, kMonotonicColumns, std::ssize(outputs.scale), 0, options.warp != false, 4};
  }
}

Objective RuleSet::ObjectiveOn(const Training& training, const Sample& rows) const {
  return {training, map_, rows, trends_, readable_ ? kReadablePrior : kSmoothPrior};
}

Network RuleSet::NetworkOf(const Objective& objective, Draft draft,
                           std::span<const double> class_factors) const {
  for (DraftRule& rule : draft) {
    for (Clause& clause : rule.clauses) clause = readable_ ? Rounded(map_, clause) : clause;
  }
  Expansion fitted = Descend(objective, objective.Expand(std::move(draft)), 3, Moving::kWeights);
  const Vector importances = Importances(fitted);
  draft = std::move(fitted.draft);
  const auto log_factor = [&](Index o) {
    return class_factors[o] > 0 ? std::log(class_factors[o]) : 0;
  };
  for (Index o = 1; o < std::ssize(class_factors); ++o)
    draft[0].weights[o] += log_factor(o) - log_factor(0);
  if (readable_) RoundWeights(draft);

  std::vector<std::vector<Gate>> gates;
  Weights weights{{}, {}, {}, draft[0].weights};
  for (const Index j : LargestFirst(importances)) {
    if (j == 0 || Dot(draft[j].weights, draft[j].weights) == 0) continue;
    std::vector<Gate>& own = gates.emplace_back();
    for (const Clause& clause : draft[j].clauses) own.push_back(GateOf(map_, clause));
    weights.constants.Append(AsRow(draft[j].weights));
  }
  if (gates.empty()) {
    gates.emplace_back();
    weights.constants = Matrix(1, std::ssize(weights.intercept));
  }
  return {Units::Gated(std::move(gates), map_.width()), std::move(weights)};
}

void RuleSet::RoundWeights(Draft& draft) const {
  for (DraftRule& rule : draft) {
    for (auto&& [weight, shift, scale] :
         std::views::zip(rule.weights, outputs_.shift, outputs_.scale)) {
      const double origin = rule.clauses.empty() ? shift : 0;
      weight = (RoundedWeight(origin + scale * weight, scale) - origin) / scale;
    }
  }
}

Draft RuleSet::DraftOf(const Objective& objective, const Network& network) const {
  Draft draft = {{{}, network.weights().intercept, objective.outputs()}};
  for (const auto& [j, gates] : std::views::enumerate(network.units().gates)) {
    if (gates.empty()) continue;
    DraftRule rule{{}, {std::from_range, network.weights().constants.Row(j)}, objective.outputs()};
    for (const Gate& gate : gates) rule.clauses.push_back(ClauseOf(map_, gate));
    std::erase_if(rule.outputs, [&](Index o) { return rule.weights[o] == 0; });
    draft.push_back(std::move(rule));
  }
  return draft;
}

}  // namespace rbfnet
