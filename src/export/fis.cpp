// The format has no membership that takes any value at each level of a category.
// A rule that looks at one becomes a rule for each level, weighted by its membership.

#include "core/fail.h"
#include "core/numeric.h"
#include "export/identifiers.h"
#include "export/textbook.h"
#include "rbfnet/fuzzy/rules.h"
#include "rbfnet/io/export.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr std::size_t kMaxRules = 10'000;

struct FisRule {
  Index source = 0;          // Its position among the model's rules.
  std::vector<Index> terms;  // For each column, its membership function, from one; zero for none.
  double weight = 1;
  Vector constants;
};

std::vector<FisRule> SplitByLevel(const std::vector<FisRule>& rules, std::span<const Rule> sources,
                                  const InputMap& encoder, Index column) {
  const Index first = encoder.FirstInput(column);
  const Index levels = encoder.columns()[column].width();
  std::vector<FisRule> split;
  for (const FisRule& rule : rules) {
    const Rule& source = sources[rule.source];
    const bool ignores =
        source.slopes.empty() && !std::ranges::contains(source.clauses, column, &Clause::column) &&
        std::ranges::count(std::span(source.widths).subspan(first, levels), kInfinity) == levels;
    if (ignores) split.push_back(rule);
    for (Index level = 0; !ignores && level < levels; ++level) {
      const auto refuses = [&](const Clause& clause) {
        return clause.column == column && std::ranges::contains(clause.levels, level) ==
                                              (clause.kind == Clause::Kind::kNoneOf);
      };
      if (std::ranges::any_of(source.clauses, refuses)) continue;
      FisRule& part = split.emplace_back(rule);
      part.terms[column] = 1 + level;
      for (Index n = 0; n < levels; ++n)
        part.weight *= std::exp(
            -Square(((n == level ? 1 : 0) - source.centers[first + n]) / source.widths[first + n]) /
            2);
      for (Index o = 0; o < source.slopes.rows(); ++o)
        part.constants[o] += source.slopes(o, first + level);
    }
    if (split.size() > kMaxRules)
      Fail(
          ".fis needs a rule for each combination of categories, and this model has more than {}; "
          "export .fll, .h or .onnx",
          kMaxRules);
  }
  return split;
}

std::string Variable(std::string_view section, const std::string& name, double low, double high,
                     const std::vector<std::string>& functions) {
  std::string text = Format("\n[{}]\nName='{}'\nRange=[{} {}]\nNumMFs={}\n", section, name, low,
                            high, functions.size());
  for (std::size_t n = 0; n < functions.size(); ++n)
    text += Format("MF{}={}\n", n + 1, functions[n]);
  return text;
}

// Empty if the rule ignores the column.
std::string FunctionOf(const Rule& rule, Index column, Index input) {
  if (std::isfinite(rule.widths[input]))
    return Format("'gaussmf',[{} {}]", rule.widths[input], rule.centers[input]);
  Vector sigmoids;
  for (const Clause& clause : rule.clauses) {
    if (clause.column == column)
      sigmoids.append_range(Vector{clause.cut().slope, clause.cut().center});
  }
  if (sigmoids.empty()) return {};
  return Format("'{}',[{}]", sigmoids.size() > 2 ? "psigmf" : "sigmf", Join(sigmoids, " "));
}

// Octave refuses an input outside its range, so the range is wide. The first
// function is one everywhere, for the rules that ignore the column.
std::string Input(const InputMap& encoder, Index k, std::span<const Rule> sources,
                  std::vector<FisRule>& rules) {
  const ColumnEncoding& column = encoder.columns()[k];
  const double margin = 100 * std::max(column.high - column.low, column.scale);
  std::vector<std::string> functions = {
      Format("'any':'gaussmf',[{} {}]", 1e30 * margin, column.fill)};
  for (Index n = 0; n < std::ssize(column.levels); ++n) {
    functions.push_back(
        Format("'{}':'trimf',[{} {} {}]", Numbered("level", n, column.levels[n]), n - 1, n, n + 1));
  }
  std::vector<Index> positions(sources.size());
  for (std::size_t n = 0; column.numeric() && n < sources.size(); ++n) {
    const std::string function = FunctionOf(sources[n], k, encoder.FirstInput(k));
    if (function.empty()) continue;
    positions[n] = std::ssize(functions);
    functions.push_back(Format("'r{}':{}", sources[n].number, function));
  }
  for (FisRule& rule : rules) rule.terms[k] += 1 + positions[rule.source];
  const bool coded = !column.levels.empty();
  return Variable(Format("Input{}", k + 1), Numbered("x", k, column.name),
                  coded ? -0.5 : column.low - margin,
                  coded ? column.levels.size() - 0.5 : column.high + margin, functions);
}

std::string Output(const Model& model, Index o, std::span<const Rule> sources,
                   std::span<const FisRule> rules) {
  const InputMap& encoder = model.encoder();
  const Outputs& outputs = model.outputs();
  std::vector<std::string> functions;
  for (const FisRule& rule : rules) {
    const Matrix& slopes = sources[rule.source].slopes;
    Vector terms;
    for (Index k = 0; !slopes.empty() && k < std::ssize(encoder.columns()); ++k)
      terms.push_back(encoder.columns()[k].numeric() ? slopes(o, encoder.FirstInput(k)) : 0);
    terms.push_back(rule.constants[o]);
    functions.push_back(Format("'r{}':'{}',[{}]", functions.size() + 1,
                               slopes.empty() ? "constant" : "linear", Join(terms, " ")));
  }
  const double margin = std::max(100 * outputs.scale[o], std::abs(outputs.shift[o]));
  return Variable(Format("Output{}", o + 1),
                  Numbered("y", o, outputs.classifies() ? outputs.labels[o] : outputs.names[o]),
                  outputs.shift[o] - margin, outputs.shift[o] + margin, functions);
}

}  // namespace

std::string ToFis(const Model& model) {
  RequireTextbook(model, ".fis");
  const InputMap& encoder = model.encoder();
  const std::vector<Rule> sources = RulesOf(model);
  const Index columns = std::ssize(encoder.columns());
  const Index outputs = model.network().outputs();
  std::vector<FisRule> rules;
  rules.reserve(sources.size());
  for (Index n = 0; n < std::ssize(sources); ++n)
    rules.push_back({n, std::vector<Index>(columns), 1, sources[n].constants});
  for (Index k = 0; k < columns; ++k) {
    const ColumnEncoding& column = encoder.columns()[k];
    if (column.flags_empty)
      Fail(
          ".fis cannot express an empty cell, and column {} had some; export .fll, .h or .onnx, or "
          "fit on complete rows",
          Quoted(column.name));
    if (!column.levels.empty()) rules = SplitByLevel(rules, sources, encoder, k);
  }

  // Octave reads these keys in this order only.
  std::string text = Format(
      "[System]\nName='rbfnet'\nType='sugeno'\nVersion=2.0\nNumInputs={}\nNumOutputs={}\nNumRules={"
      "}\nAndMethod='prod'\n"
      "OrMethod='max'\nImpMethod='prod'\nAggMethod='sum'\nDefuzzMethod='{}'\n",
      columns, outputs, rules.size(), model.network().units().normalize ? "wtaver" : "wtsum");
  for (Index k = 0; k < columns; ++k) text += Input(encoder, k, sources, rules);
  for (Index o = 0; o < outputs; ++o) text += Output(model, o, sources, rules);
  text += "\n[Rules]\n";
  for (std::size_t n = 0; n < rules.size(); ++n) {
    text += Format("{}, {} ({}) : 1\n", Join(Vector(std::from_range, rules[n].terms), " "),
                   Join(Vector(outputs, n + 1), " "), rules[n].weight);
  }
  return text;
}

}  // namespace rbfnet
