#include <ranges>

#include "core/numeric.h"
#include "model/error_text.h"
#include "rbfnet/core/error.h"
#include "rbfnet/training/fit.h"
#include "report/html.h"
#include "report/subject.h"

namespace rbfnet::report {
namespace {

using enum Chart::Mark;

// The fit's own linear candidate saw the same folds as the model. Failing that, one is fitted here.
std::pair<std::string, double> LinearPeer(const Subject& subject) try {
  const std::vector<Candidate>& tried = subject.model.summary().candidates;
  if (std::ranges::count(tried, "linear", &Candidate::name) == 1)
    return {"A linear model",
            std::ranges::find(tried, "linear", &Candidate::name)->validation_error};
  const Outputs& outputs = subject.model.outputs();
  FitOptions options;
  options.task = outputs.classifies() ? Task::kClassification : Task::kRegression;
  options.recipes = {"linear"};
  options.warp = false;
  std::vector<std::string> names;
  for (const ColumnEncoding& column : subject.columns) {
    if (column.width() > 0) names.push_back(column.name);
  }
  const Table inputs = subject.model.encoder().named() && subject.inputs.named
                           ? subject.inputs.Select(names)
                           : subject.inputs;
  const Context quiet(
      {.threads = subject.context.threads(), .poll = [&] { subject.context.Poll(); }});
  return {"A linear model, cross-validated on this report's rows",
          Fit(inputs, outputs.Match(subject.target_table), options, {}, quiet)
              .model.summary()
              .validation_error};
} catch (const InvalidData&) {
  return {"A linear model, for which this report's rows are too few", kNaN};
}

// For two classes, of the second one's probability; for more, of the likeliest one's.
std::string Calibration(const Subject& subject) {
  const bool binary = subject.answers.cols() == 2;
  Vector said;
  Vector right;
  for (Index i = 0; i < subject.answers.rows(); ++i) {
    const Index o = binary ? 1 : ArgMax(subject.answers.Row(i));
    said.push_back(subject.answers(i, o));
    right.push_back(subject.targets(i, o));
  }
  const std::vector<Index> order = LargestFirst(said);
  Vector x;
  Vector y;
  for (const auto bin :
       order | std::views::chunk(
                   CeilDiv(std::ssize(order), std::clamp<Index>(std::ssize(order) / 25, 2, 10)))) {
    x.push_back(Sum(Take(said, bin)) / bin.size());
    y.push_back(Sum(Take(right, bin)) / bin.size());
  }
  Chart chart;
  chart.Add(kGuide, {0, 1}, {0, 1});
  chart.Add(kDots, x, y);
  return chart.Figure(
      "Calibration: best on the line",
      "probability of " + (binary ? subject.OutputNames()[1] : "the likeliest class"),
      "share of rows that are");
}

std::string Residuals(const Subject& subject, Index o) {
  constexpr Index kMostDots = 1000;
  Vector predicted;
  Vector actual;
  for (Index i = 0; i < subject.answers.rows(); i += CeilDiv(subject.answers.rows(), kMostDots)) {
    predicted.push_back(subject.answers(i, o));
    actual.push_back(subject.targets(i, o));
  }
  const auto [low, high] = std::ranges::minmax(predicted);
  const std::string& name = subject.OutputNames()[o];
  Chart agreement;
  agreement.Add(kGuide, {low, high}, {low, high});
  agreement.Add(kCloud, predicted, actual);
  AddScaled(-1, predicted, actual);
  Chart residuals;
  residuals.Add(kGuide, {low, high}, {0, 0});
  residuals.Add(kCloud, predicted, actual);
  return agreement.Figure("Actual beside predicted", "predicted " + name, "actual") +
         residuals.Figure("Residuals: best with no pattern", "predicted " + name,
                          "actual less predicted");
}

}  // namespace

std::string ErrorSection(const Subject& subject) {
  constexpr Index kMostOutputs = 3;
  const Model& model = subject.model;
  const Summary& summary = model.summary();
  const std::pair<std::string, double> errors[] = {{"This model", summary.validation_error},
                                                   LinearPeer(subject),
                                                   {"A constant guess", summary.baseline_error}};
  double worst = 0;
  for (const auto& [name, error] : errors) worst = std::fmax(worst, error);
  std::string html =
      Format("<h2>Held-out error</h2><p>On {} that the fit did not see. Less is better.</p><table>",
             summary.in_time   ? "later rows"
             : summary.grouped ? "groups"
                               : "rows");
  for (const auto& [name, error] : errors)
    html += Format("<tr><th>{}<td>{}<td>{}", Escaped(name), ErrorText(model, error),
                   Bar(error / worst));
  html += Format(
      R"(</table><p>On the {} rows of this report, which the pictures show: {}.</p><div class="figures">)",
      subject.raw.rows(), ErrorText(model, subject.error));
  if (model.outputs().classifies()) return html + Calibration(subject) + "</div>";
  for (Index o = 0; o < std::min(kMostOutputs, subject.answers.cols()); ++o)
    html += Residuals(subject, o);
  return html + "</div>";
}

std::string TriedSection(const Subject& subject) {
  const Summary& summary = subject.model.summary();
  std::string html =
      Format("<h2>What was tried</h2><p>The method: {}.</p>", Escaped(summary.method));
  if (summary.candidates.empty()) return html;
  html += "<table><tr><th>Recipe<th>Held-out error<th>Units<th>Seconds<th>Share of the model";
  for (const auto& [name, units, error, seconds, share] : summary.candidates)
    html += Format("<tr><td>{}<td>{}<td>{}<td>{:.2f}<td>{}", Escaped(name),
                   ErrorText(subject.model, error), units, seconds, Percent(share));
  return html + "</table>";
}

}  // namespace rbfnet::report
