#include "induction/tilts.h"

#include <ranges>

#include "induction/descent.h"
#include "induction/stepwise.h"

namespace rbfnet {
namespace {

constexpr std::size_t kMostTilts = 12;

bool CanTilt(const Feature& feature) {
  return feature.form.kind == Clause::Kind::kAbove && feature.movable() && feature.gapless;
}

// Those with a trend come first, and then those that the rules use.
std::vector<Index> ColumnsToTiltToward(const Features& features, const Draft& draft) {
  std::vector<Index> columns;
  const auto add = [&](const Feature& feature) {
    if (CanTilt(feature) && columns.size() < kMostTilts &&
        !std::ranges::contains(columns, feature.form.column))
      columns.push_back(feature.form.column);
  };
  for (const Feature& feature : features.all()) {
    if (feature.trend != 0) add(feature);
  }
  for (const DraftRule& rule : draft) {
    for (const Clause& clause : rule.clauses) add(features.Of(clause));
  }
  return columns;
}

}  // namespace

Expansion WithTilts(const Objective& objective, Draft draft, int steps) {
  const std::vector<Index> columns = ColumnsToTiltToward(objective.features(), draft);
  for (DraftRule& rule : draft) {
    if (rule.clauses.size() != 1 || !CanTilt(objective.features().Of(rule.clauses[0]))) continue;
    Clause& clause = rule.clauses[0];
    for (const Index column : columns) {
      if (column != clause.column &&
          !std::ranges::contains(clause.tilts, column, &Clause::Tilt::column))
        clause.tilts.push_back({column, 0});
    }
  }
  const Expansion tilted = Descend(objective, objective.Expand(std::move(draft)), 2 * steps);
  return Descend(objective, objective.Expand(WithoutIdleTilts(objective, tilted)), steps);
}

}  // namespace rbfnet
