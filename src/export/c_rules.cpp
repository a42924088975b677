#include <numbers>
#include <ranges>

#include "core/format.h"
#include "core/numeric.h"
#include "export/c_text.h"
#include "rbfnet/fuzzy/rules.h"

namespace rbfnet {
namespace {

constexpr std::string_view kDegree =
    R"(/* How true it is that a value is above a threshold; with a negative width, below it. */
static inline @_real @_above(@_real value, @_real threshold, @_real width, @_real if_empty) {
  return isnan(value) ? if_empty : 1 / (1 + exp~(2 * (threshold - value) / width));
}

)";

std::string Filled(CText c, const InputMap& map, Index column) {
  return Format("(isnan(inputs[{0}]) ? {1} : inputs[{0}])", ColumnMacro(map, column),
                c.Number(map.columns()[column].fill));
}

std::string ClauseCode(CText c, const InputMap& map, const Clause& clause, double if_empty) {
  std::string value = Format("inputs[{}]", ColumnMacro(map, clause.column));
  if (!clause.soft()) {
    const bool among = clause.kind == Clause::Kind::kOneOf;
    std::vector<std::string> tests;
    tests.reserve(clause.levels.size() + 1);
    for (const Index level : clause.levels)
      tests.push_back(Format("{} == {}", value, LevelMacro(map, clause.column, level)));
    if (clause.if_empty == among) tests.push_back(Format("isnan({})", value));
    return Format("(@_real)({} ? {:d} : {:d})", tests.empty() ? "0" : Join(tests, " || "), among,
                  !among);
  }
  if (!clause.tilts.empty()) value = Filled(c, map, clause.column);
  for (const auto& [column, factor] : clause.tilts)
    value += Format(" + {} * {}", c.Number(factor), Filled(c, map, column));
  const auto [center, slope] = clause.cut();
  double width = std::copysign(clause.width, slope);
  if (clause.kind == Clause::Kind::kNear) {
    value = Format("cos~({} * fmod~({} - {}, {}))", c.Number(2 * std::numbers::pi / clause.period),
                   value, c.Number(clause.phase), c.Number(clause.period));
    width = 2 / slope;
  }
  return Format("@_above({}, {}, {}, {})", value, c.Number(center), c.Number(width),
                c.Number(if_empty < kEpsilon ? 0 : if_empty));
}

}  // namespace

std::string RulesFunction(CText c, const Model& model) {
  const InputMap& map = model.encoder();
  const Matrix empty_row = map.Encode(Matrix(1, std::ssize(map.columns()), kNaN));
  std::string body;
  for (const Rule& rule : RulesOf(model)) {
    if (rule.clauses.empty()) continue;
    std::vector<std::string> factors;
    for (const auto& [n, clause] : std::views::enumerate(rule.clauses)) {
      const Gate& gate = model.network().units().gates[rule.unit.value_or(0)][n];
      factors.push_back(ClauseCode(c, map, clause, gate(empty_row.Row(0))));
    }
    body +=
        Format("\n  /* Rule {} */\n  firing = {};\n", rule.number, Join(factors, "\n         * "));
    for (const auto& [o, constant] : std::views::enumerate(rule.constants)) {
      if (constant != 0) body += Format("  outputs[{}] += {} * firing;\n", o, c.Number(constant));
    }
  }
  return Format(
      "{}static inline void @_add_rules(const @_real *inputs, @_real *outputs) {{\n"
      "  @_real firing = 0;\n{}  (void)inputs, (void)outputs, (void)firing;\n}}\n\n",
      kDegree, body);
}

}  // namespace rbfnet
