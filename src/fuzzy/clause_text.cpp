#include "fuzzy/clause_text.h"

#include <ranges>
#include <utility>

#include "core/format.h"
#include "fuzzy/cycle_text.h"
#include "network/rounding.h"
#include "table/cycles.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

using enum Clause::Kind;

// Without the noise that a change of units leaves in the last digits.
std::string Digits(double value) { return NumberText(std::stod(Format("{:.14g}", value))); }

std::string LevelsText(const ColumnEncoding& column, const Clause& clause) {
  const bool among = clause.kind == kOneOf;
  std::vector<std::string> names;
  names.reserve(clause.levels.size());
  for (const Index level : clause.levels) names.push_back(column.levels[level]);
  if (names.empty()) return among ? "empty" : "not empty";
  std::string text = names.size() == 1
                         ? (among ? "" : "not ") + names[0]
                         : Format("{} of {{{}}}", among ? "one" : "none", Join(names, ", "));
  if (!column.flags_empty || clause.if_empty != among) return text;
  return text + (among ? " or empty" : " nor empty");
}

std::string ThresholdText(const InputMap& map, const Clause& clause) {
  const ColumnEncoding& column = map.columns()[clause.column];
  const bool time = column.kind == ColumnKind::kTime;
  const double units = ShownUnitsPerValue(map, clause);
  const char* const unit = !time ? "" : units > 1 ? " hours" : " days";
  if (clause.kind == kNear) {
    return Format("within about {} (± {}){} of {}", Digits(units * clause.threshold),
                  Digits(units * clause.width), unit,
                  PhaseName(column, clause.period, clause.phase));
  }
  const bool above = clause.kind == kAbove;
  return Format(
      "{} about {} (± {}{})", time ? (above ? "after" : "before") : (above ? "above" : "below"),
      time ? TimeText(clause.threshold) : Digits(clause.threshold), Digits(clause.width), unit);
}

// What a soft clause measures, such as "the hour of start" or "width + 0.52 depth".
std::string SubjectText(const InputMap& map, const Clause& clause) {
  std::string text = CycleName(map.columns()[clause.column], clause.period);
  for (const auto& [column, factor] : clause.tilts)
    text += Format(" {} {:.3g} {}", factor < 0 ? '-' : '+', std::abs(factor),
                   map.columns()[column].name);
  return text;
}

// Of all the clauses on one column.
std::string ConditionText(const InputMap& map, std::vector<Clause> clauses) {
  const ColumnEncoding& column = map.columns()[clauses[0].column];
  if (!clauses[0].soft()) return Format("{} is {}", column.name, LevelsText(column, clauses[0]));
  std::ranges::sort(clauses, {},
                    [](const Clause& clause) { return std::pair(clause.period, clause.kind); });
  std::vector<std::string> parts;
  std::string subject;
  for (const Clause& clause : clauses) {
    const std::string text = ThresholdText(map, Rounded(map, clause));
    const std::string before = std::exchange(subject, SubjectText(map, clause));
    parts.push_back(subject == before ? text : Format("{} is {}", subject, text));
  }
  const bool or_empty = column.flags_empty && std::ranges::all_of(clauses, &Clause::if_empty);
  return Join(parts, " and ") + (or_empty ? " or empty" : "");
}

std::string OutputName(const Outputs& outputs, Index o, bool first) {
  if (!outputs.classifies())
    return (outputs.link == Link::kLog ? "the log of " : "") + outputs.names[o];
  return (outputs.labels.size() == 2 ? "the log-odds of "
          : first                    ? "the score of "
                                     : "") +
         outputs.labels[o];
}

}  // namespace

Reading ReadClauses(const Model& model, const Rule& rule) {
  Reading reading{.origin = Vector(rule.centers.size()), .values = rule.constants};
  std::vector<std::string> asks;
  for (std::vector<Clause> left = rule.clauses; !left.empty();) {
    const Index column = left[0].column;
    const auto on_column = [&](const Clause& clause) { return clause.column == column; };
    asks.push_back(Printable(
        ConditionText(model.encoder(), {std::from_range, left | std::views::filter(on_column)})));
    reading.conditions.push_back({model.encoder().columns()[column].name, asks.back()});
    std::erase_if(left, on_column);
  }

  const Outputs& outputs = model.outputs();
  std::vector<std::string> changes;
  for (const auto& [o, constant] : std::views::enumerate(rule.constants)) {
    if (constant == 0 && (rule.unit || (o == 0 && outputs.labels.size() == 2))) continue;
    const std::string amount = Digits(RoundedWeight(constant, outputs.scale[o]));
    const std::string name = OutputName(outputs, o, changes.empty());
    changes.push_back(rule.unit ? Format("{} to {}", amount, name)
                                : Format("{} at {}", name, amount));
  }
  reading.text =
      Printable(rule.unit ? Format("IF {} THEN add {}", Join(asks, " AND "), Join(changes, ", "))
                          : "START with " + Join(changes, ", "));
  return reading;
}

std::string ClauseLegend(const Model& model) {
  return std::string(
             "Each rule adds its amount as far as its conditions hold, and AND multiplies them.\n"
             "A condition with \"about c (± w)\" is half true at c, and 88% true at w beyond "
             "it.\n") +
         (model.outputs().labels.size() > 2 ? "The probabilities are the softmax of the scores.\n"
                                            : "");
}

}  // namespace rbfnet
