// Plain numeric columns get fuzzylite's Gaussian and Linear terms. Categories and
// empty cells need its Function terms, which spell out the encoding.

#include "core/format.h"
#include "core/numeric.h"
#include "export/identifiers.h"
#include "export/textbook.h"
#include "rbfnet/fuzzy/rules.h"
#include "rbfnet/io/export.h"

namespace rbfnet {
namespace {

// fuzzylite drops a rule that fires below 1e-6, so each is given a large weight. An average
// cancels it; in a sum the consequents are made smaller to match.
constexpr double kAverageWeight = 1e200;
constexpr double kSumWeight = 1e20;

// Its formula parser takes every sign for an operator, even in an exponent.
std::string Literal(double value) {
  const std::string digits = Format("{:.16e}", std::abs(value));
  const std::size_t e = digits.find('e');
  return Format("({}{}{}1e{})", value < 0 ? "0-" : "", digits.substr(0, e),
                digits[e + 1] == '-' ? '/' : '*', digits.substr(e + 2));
}

class FllWriter {
 public:
  explicit FllWriter(const Model& model)
      : encoder_(model.encoder()),
        outputs_(model.outputs()),
        rules_(RulesOf(model)),
        normalized_(model.network().units().normalize),
        antecedents_(rules_.size()) {}

  std::string Text() {
    std::string text = "Engine: rbfnet\n";
    for (Index k = 0; k < std::ssize(encoder_.columns()); ++k) text += InputVariable(k);
    const Index count = std::ssize(outputs_.scale);
    for (Index o = 0; o < count; ++o) {
      text += OutputVariable(Score(o), normalized_);
      for (const Rule& rule : rules_)
        text += Format("  term: r{} {}\n", rule.number, Consequent(rule, o));
    }
    for (Index o = 0; outputs_.classifies() && o < count; ++o)
      text += OutputVariable(Chance(o), true) + "  term: chance Function " + Probability(o) + "\n";

    text +=
        "RuleBlock: rules\n  enabled: true\n  conjunction: AlgebraicProduct\n  disjunction: none\n "
        " implication: none\n  activation: General\n";
    const std::string always = Variable(0) + " is any";
    for (std::size_t n = 0; n < rules_.size(); ++n) {
      text += "  rule: if " + (antecedents_[n].empty() ? always : Join(antecedents_[n], " and "));
      for (Index o = 0; o < count; ++o)
        text += Format(" {} {} is r{}", o == 0 ? "then" : "and", Score(o), rules_[n].number);
      text += Format(" with {}\n", normalized_ ? kAverageWeight : kSumWeight);
    }
    for (Index o = 0; outputs_.classifies() && o < count; ++o)
      text += Format("  rule: if {} then {} is chance\n", always, Chance(o));
    return text;
  }

 private:
  std::string Variable(Index column) const {
    return Numbered("x", column, encoder_.columns()[column].name);
  }
  std::string Score(Index o) const {
    return Numbered("y", o, outputs_.classifies() ? outputs_.labels[o] : outputs_.names[o]);
  }
  std::string Chance(Index o) const { return Numbered("p", o, outputs_.labels[o]); }
  static bool IsPlain(const ColumnEncoding& column) {
    return column.numeric() && !column.flags_empty;
  }

  // An encoded input, from its column's variable. NaN is greater than nothing, and to the power 0
  // it is 1.
  std::string Encoded(Index input, std::string cell) const {
    const auto [role, position, level] = encoder_.inputs()[input];
    const ColumnEncoding& column = encoder_.columns()[position];

    const std::string given = Format("gt({},0-1e308)", cell);
    if (role == InputMap::Input::Role::kLevel) return Format("eq({},{})", cell, level);
    if (role == InputMap::Input::Role::kEmptyFlag) return Format("(1-{})", given);
    return IsPlain(column)
               ? cell
               : Format("(pow({0},{1})*{1}+{2}*(1-{1}))", cell, given, Literal(column.fill));
  }

  std::string ClauseTerm(const Clause& clause, const Gate& gate) const {
    if (IsPlain(encoder_.columns()[clause.column]))
      return Format("Sigmoid {} {}", clause.cut().center, clause.cut().slope);
    std::string logit = Literal(gate.offset);
    for (Index n = 0; n < std::ssize(gate.slopes); ++n) {
      if (gate.slopes[n] != 0)
        logit += Format("+{}*{}", Literal(gate.slopes[n]), Encoded(gate.first + n, "x"));
    }
    return Format("Function 1/(1+exp(0-({})))", logit);
  }

  std::string InputVariable(Index k) {
    const ColumnEncoding& column = encoder_.columns()[k];
    std::string text = Format(
        "InputVariable: {}\n  enabled: true\n  range: {} {}\n  lock-range: false\n", Variable(k),
        column.low, column.numeric() ? column.high : std::max(0.0, column.levels.size() - 1.0));
    for (Index n = 0; n < std::ssize(column.levels); ++n)
      text += Format("  # {}\n", Numbered("level ", n, column.levels[n]));
    const Index first = encoder_.FirstInput(k);
    for (std::size_t n = 0; n < rules_.size(); ++n) {
      const Rule& rule = rules_[n];
      for (std::size_t c = 0; c < rule.clauses.size(); ++c) {
        if (rule.clauses[c].column != k) continue;
        text += Format("  term: r{}_{} {}\n", rule.number, c + 1,
                       ClauseTerm(rule.clauses[c], rule.gates[c]));
        antecedents_[n].push_back(Format("{} is r{}_{}", Variable(k), rule.number, c + 1));
      }
      std::vector<std::string> squares;
      for (Index input = first; input < first + column.width(); ++input) {
        if (std::isinf(rule.widths[input])) continue;
        squares.push_back(Format("pow(({}-{})/{},2)", Encoded(input, "x"),
                                 Literal(rule.centers[input]), Literal(rule.widths[input])));
      }
      if (squares.empty()) continue;
      text += IsPlain(column)
                  ? Format("  term: r{} Gaussian {} {}\n", n + 1, rule.centers[first],
                           rule.widths[first])
                  : Format("  term: r{} Function exp(0-({})/2)\n", n + 1, Join(squares, "+"));
      antecedents_[n].push_back(Format("{} is r{}", Variable(k), n + 1));
    }
    return text;
  }

  static std::string OutputVariable(const std::string& name, bool average) {
    return Format(
        "OutputVariable: {}\n  enabled: true\n  range: -inf inf\n  lock-range: false\n  "
        "aggregation: none\n"
        "  defuzzifier: Weighted{} TakagiSugeno\n  default: nan\n  lock-previous: false\n",
        name, average ? "Average" : "Sum");
  }

  std::string Consequent(const Rule& rule, Index o) const {
    Vector terms(rule.slopes.Row(o).begin(), rule.slopes.Row(o).end());
    terms.push_back(rule.constants[o]);
    if (!normalized_) Scale(terms, 1 / kSumWeight);
    if (terms.size() == 1) return Format("Constant {}", terms[0]);
    if (std::ranges::all_of(encoder_.columns(), IsPlain))
      return Format("Linear {}", Join(terms, " "));
    std::string formula = "Function " + Literal(terms.back());
    for (Index k = 0; k < encoder_.width(); ++k)
      formula +=
          Format("+{}*{}", Literal(terms[k]), Encoded(k, Variable(encoder_.inputs()[k].column)));
    return formula;
  }

  // fuzzylite settles its outputs in order, so these can read the scores.
  std::string Probability(Index o) const {
    std::vector<std::string> terms;
    terms.reserve(outputs_.labels.size());
    // The faint floor makes the classes equally likely if no score is positive.
    const auto clipped = [&](Index c) { return Format("(({0}+abs({0}))/2+1/1e300)", Score(c)); };
    const bool softmax = outputs_.link == Link::kSoftmax;
    for (Index c = 0; c < std::ssize(outputs_.labels); ++c)
      terms.push_back(softmax ? Format("exp({}-{})", Score(c), Score(o)) : clipped(c));
    return Format("{}/({})", softmax ? "1" : clipped(o), Join(terms, "+"));
  }

  const InputMap& encoder_;
  const Outputs& outputs_;
  std::vector<Rule> rules_;
  bool normalized_;
  std::vector<std::vector<std::string>> antecedents_;
};

}  // namespace

std::string ToFll(const Model& model) {
  RequireTextbook(model, ".fll");
  return FllWriter(model).Text();
}

}  // namespace rbfnet
