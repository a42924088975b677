#include <ranges>

#include "core/format.h"
#include "core/numeric.h"
#include "fuzzy/clause_text.h"
#include "fuzzy/memberships.h"
#include "report/html.h"
#include "report/subject.h"
#include "table/times.h"

namespace rbfnet::report {
namespace {

constexpr std::size_t kMostBells = 16;
constexpr std::size_t kMostClauseRules = 60;
constexpr Index kMostMemberships = 6;

// The reader starts from a row like most of them, which is nobody's own.
double Typical(const Subject& subject, MatrixView rows, Index k) {
  Vector values(std::from_range, Matrix(rows.Cols(k, 1)).flat());
  std::erase_if(values, [&](double value) {
    return std::isnan(value) || (value < 0 && !subject.columns[k].numeric());
  });
  if (values.empty()) return kNaN;
  if (subject.columns[k].numeric())
    return RoundedTo(Quantile(values, 0.5), (Quantile(values, 0.9) - Quantile(values, 0.1)) / 100);
  Vector counts(subject.columns[k].levels.size());
  for (const double level : values) ++counts[static_cast<Index>(level)];
  return ArgMax(counts);
}

std::string Field(const ColumnEncoding& column, Index position, double value) {
  std::string control;
  if (column.kind == ColumnKind::kCategory) {
    control = Format(R"(<select id="input{}">)", position);
    for (const auto& [n, level] : std::views::enumerate(column.levels))
      control += Format(R"(<option value="{}"{}>{}</option>)", n, n == value ? " selected" : "",
                        Escaped(level));
    control += R"(<option value="-1">(another)</option><option value="">(empty)</option></select>)";
  } else if (column.kind == ColumnKind::kTime) {
    control = Format(R"(<input id="input{}" type="datetime-local" step="1" data-days="{}">)",
                     position, value);
  } else {
    control = Format(R"(<input id="input{}" type="number" step="any" value="{}">)", position,
                     std::isnan(value) ? "" : NumberText(value));
  }
  return Format("<label><span>{}</span>{}</label>", Escaped(column.name), control);
}

std::string Form(const Subject& subject) {
  const Matrix rows = subject.Some(2000);
  std::string html = R"(<div id="row">)";
  for (const Index k : LargestFirst(subject.model.profile().importances)) {
    if (subject.columns[k].width() > 0)
      html += Field(subject.columns[k], k, Typical(subject, rows, k));
  }
  html += R"(</div><div id="answers">)";
  for (const auto& [o, name] : std::views::enumerate(subject.OutputNames())) {
    const bool classes = subject.model.outputs().classifies();
    if (o > 0 || !classes || subject.OutputNames().size() > 2)
      html += Format(R"(<p>{}{} <output id="answer{}"></output></p>)",
                     classes ? "Probability of " : "", Escaped(name), o);
  }
  return html + "</div>";
}

std::string Curves(const Subject& subject, const Rule& rule, Index unit, const Reading& reading) {
  const InputMap& map = subject.model.encoder();
  std::string html;
  for (const Condition& condition : reading.conditions | std::views::take(kMostMemberships)) {
    const auto column = std::ranges::find(subject.columns, condition.column, &ColumnEncoding::name);
    if (column == subject.columns.end() || !column->numeric() || column->low == column->high)
      continue;
    const Index k = column - subject.columns.begin();
    if (std::ranges::any_of(rule.clauses, [&](const Clause& clause) {
          return clause.column == k && !clause.tilts.empty();
        }))
      continue;
    if (subject.HiddenPeriod(k) > 0 &&
        (rule.clauses.empty() ||
         std::ranges::contains(rule.clauses, Clause::Kind::kNear, &Clause::kind)))
      continue;
    const Vector steps = subject.Steps(k);
    Matrix rows(std::ssize(steps), std::ssize(subject.columns));
    Copy(Transposed(AsRow(steps)), rows.Cols(k, 1));
    html += Chart::Membership(
        *column, k, steps,
        Memberships(map, subject.model.network()).Along(unit, k, map.Encode(rows)));
  }
  return html;
}

std::string RuleTable(const Subject& subject) {
  const Model& model = subject.model;
  const Units& units = model.network().units();
  if (units.basis != Basis::kGaussian)
    return "<p>Only Gaussian units read as rules, and this model has others.</p>";
  std::vector<Rule> rules = RulesOf(model);
  const std::size_t count = rules.size();
  rules.resize(std::min(count, units.gated() ? kMostClauseRules : kMostBells));
  std::string html =
      Format("<p>{}</p>", units.gated()     ? Escaped(ClauseLegend(model))
                          : units.normalize ? "The rules are averaged, each as far as it fires."
                                            : "The rules are added, each as far as it fires.");
  html += R"(<table class="rules"><tr><th><th>Rule<th>Of rows<th>Fires on this row)";
  for (const auto& [rule, reading] : std::views::zip(rules, ReadRules(model, rules))) {
    html += Format("<tr><td>{}<td>{}", rule.number > 0 ? Format("{}", rule.number) : "",
                   Escaped(reading.text));
    html +=
        rule.unit
            ? Format(R"(<div>{}</div><td>{}<td class="firing" data-unit="{}">{}<output></output>)",
                     Curves(subject, rule, *rule.unit, reading), Percent(rule.coverage), *rule.unit,
                     Bar(0))
            : "<td><td>";
  }
  html += "</table>";
  if (rules.size() < count)
    html += Format(
        "<p>The answer also uses {} more rules. For a few that say most, fit with "
        "max_conditions=4.</p>",
        count - rules.size());
  return html;
}

}  // namespace

std::string RulesSection(const Subject& subject) {
  return "<h2>Rules, on a row that you can change</h2>" + Form(subject) + RuleTable(subject);
}

}  // namespace rbfnet::report
