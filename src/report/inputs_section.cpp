#include "core/format.h"
#include "core/numeric.h"
#include "report/html.h"
#include "report/subject.h"

namespace rbfnet::report {
namespace {

constexpr Index kMostListed = 60;
constexpr Index kAveragedRows = 100;
constexpr Index kMostCurves = 6;

// Partial dependence (Friedman 2001): the mean answer when every row is given one value.
std::string Response(const Subject& subject, Index position) {
  const ColumnEncoding& column = subject.columns[position];
  const Vector steps = subject.Steps(position);
  Matrix rows = subject.Some(kAveragedRows);
  Matrix means(std::ssize(steps), subject.answers.cols());
  for (Index n = 0; n < means.rows(); ++n) {
    Fill(rows.Cols(position, 1), steps[n]);
    const Matrix answers = subject.Predict(rows);
    for (Index i = 0; i < rows.rows(); ++i)
      AddScaled(1.0 / rows.rows(), answers.Row(i), means.Row(n));
  }
  means = Transposed(means);

  const bool classes = subject.model.outputs().classifies();
  const Index first = classes && means.rows() == 2 ? 1 : 0;
  const bool alone = means.rows() - first == 1;
  Chart chart;
  chart.ReadXAs(column);
  for (Index o = first; o < std::min(kMostCurves, means.rows()); ++o)
    chart.Add(column.numeric() ? Chart::Mark::kLine : Chart::Mark::kDots, steps,
              {std::from_range, means.Row(o)}, alone ? "" : subject.OutputNames()[o]);
  const std::string answer = !alone    ? (classes ? "probability" : "prediction")
                             : classes ? "probability of " + subject.OutputNames()[1]
                                       : subject.OutputNames()[0];
  return chart.Figure(column.name, column.name, answer);
}

}  // namespace

std::string InputsSection(const Subject& subject) {
  const Vector& importances = subject.model.profile().importances;
  std::vector<Index> order = LargestFirst(importances);
  order.resize(std::min(kMostListed, std::ssize(order)));
  std::string html =
      "<h2>Inputs</h2><p>An input's importance is its share of how much the answers move when "
      "inputs are "
      "shuffled, one at a time.</p><table>";
  std::string figures;
  for (const Index k : order) {
    html += Format("<tr><th>{}<td>{}<td>{}", Escaped(subject.columns[k].name),
                   importances[k] > 0 ? Percent(importances[k]) : "unused",
                   Bar(importances[k] / importances[order[0]]));
    if (importances[k] > 0 && !subject.Steps(k).empty()) figures += Response(subject, k);
  }
  html += "</table>";
  if (order.size() < importances.size())
    html += Format("<p>The other {} matter less.</p>", importances.size() - order.size());
  return html +
         "<p>Each response is the mean answer if every row had that value, with its other inputs "
         "as they "
         R"(are.</p><div class="figures">)" +
         figures + "</div>";
}

}  // namespace rbfnet::report
