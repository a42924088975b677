#include "core/format.h"
#include "core/numeric.h"
#include "fuzzy/cycle_text.h"
#include "report/html.h"
#include "report/subject.h"
#include "table/cycles.h"

namespace rbfnet::report {
namespace {

constexpr Index kMostListed = 60;
constexpr Index kAveragedRows = 100;
constexpr Index kMostCurves = 6;

// Partial dependence (Friedman 2001): the mean answer when every row is given one value.
struct Response {
  std::string title;
  std::string x_name;
  const ColumnEncoding* column;  // Null if the steps are not its values.
  Vector steps;
  Matrix means = {};  // Outputs by steps.
};

// `cell(step, own, share)` is what a row gets in place of its own cell. Its `share` is its place
// among the rows, from zero to one.
Response Averaged(const Subject& subject, Index position, Response response,
                  const std::function<double(double, double, double)>& cell) {
  const Matrix own = subject.Some(kAveragedRows);
  Matrix rows = own;
  Matrix means(std::ssize(response.steps), subject.answers.cols());
  for (Index n = 0; n < means.rows(); ++n) {
    for (Index i = 0; i < rows.rows(); ++i)
      rows(i, position) = cell(response.steps[n], own(i, position), (i + 0.5) / rows.rows());
    const Matrix answers = subject.Predict(rows);
    for (Index i = 0; i < rows.rows(); ++i)
      AddScaled(1.0 / rows.rows(), answers.Row(i), means.Row(n));
  }
  response.means = Transposed(means);
  return response;
}

// Steps that stride over a date's cycles would draw a trend that is not there. So the date's own
// response averages over those cycles, and each gets a picture to itself.
void AddResponses(const Subject& subject, Index position, std::vector<Response>& responses) {
  const ColumnEncoding& column = subject.columns[position];
  const Vector steps = subject.Steps(position);
  if (steps.empty()) return;
  const double blur = subject.HiddenPeriod(position);
  responses.push_back(Averaged(
      subject, position, {column.name, column.name, &column, steps},
      [&](double step, double /*own*/, double share) { return step + blur * (share - 0.5); }));
  for (const double period : column.periods) {
    if (period > blur) continue;
    constexpr Index kPhases = 48;
    const double units = period == kDay ? 24 : 1;
    Response cycle{CycleName(column, period),
                   period == kDay    ? "hours"
                   : period == kWeek ? "days from Thursday"
                                     : "days",
                   nullptr,
                   {}};
    for (Index n = 0; n <= kPhases; ++n) cycle.steps.push_back(units * period * n / kPhases);
    responses.push_back(
        Averaged(subject, position, cycle, [&](double step, double own, double /*share*/) {
          return period * std::floor(own / period) + step / units;
        }));
  }
}

// They share one scale, or an idle input's noise would look as large as a real effect.
std::string Figures(const Subject& subject, std::span<const Response> responses) {
  const bool classes = subject.model.outputs().classifies();
  const Index first = classes && subject.answers.cols() == 2 ? 1 : 0;
  const Index curves = std::min(kMostCurves, subject.answers.cols()) - first;
  const std::string& name = subject.OutputNames()[first];
  const std::string answer = curves > 1 ? (classes ? "probability" : "prediction")
                             : classes  ? "probability of " + name
                                        : name;
  Vector all;
  for (const Response& response : responses) {
    for (Index o = first; o < first + curves; ++o) all.append_range(response.means.Row(o));
  }
  std::string html;
  for (const auto& [title, x_name, column, steps, means] : responses) {
    Chart chart;
    chart.ReachY(all);
    if (column != nullptr) chart.ReadXAs(*column);
    const bool levels = column != nullptr && !column->numeric();
    for (Index o = first; o < first + curves; ++o)
      chart.Add(levels ? Chart::Mark::kDots : Chart::Mark::kLine, steps,
                {std::from_range, means.Row(o)}, curves > 1 ? subject.OutputNames()[o] : "");
    html += chart.Figure(title, x_name, answer);
  }
  return html;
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
  std::vector<Response> responses;
  for (const Index k : order) {
    html += Format("<tr><th>{}<td>{}<td>{}", Escaped(subject.columns[k].name),
                   importances[k] > 0 ? Percent(importances[k]) : "unused",
                   Bar(importances[k] / importances[order[0]]));
    if (importances[k] > 0) AddResponses(subject, k, responses);
  }
  html += "</table>";
  if (order.size() < importances.size())
    html += Format("<p>The other {} matter less.</p>", importances.size() - order.size());
  return html +
         "<p>Each response is the mean answer if every row had that value, with its other inputs "
         "as they "
         R"(are.</p><div class="figures">)" +
         Figures(subject, responses) + "</div>";
}

}  // namespace rbfnet::report
