#include <ranges>

#include "core/numeric.h"
#include "model/error_text.h"
#include "report/html.h"
#include "report/subject.h"
#include "table/text.h"

namespace rbfnet::report {
namespace {

using Sentences = std::vector<std::string>;

void WarnOfErrors(const Subject& subject, Sentences& warnings) {
  constexpr Index kEnoughRows = 50;
  const Summary& summary = subject.model.summary();
  const double held_out = summary.validation_error;
  if (summary.rows < 2 * kEnoughRows)
    warnings.push_back(
        Format("The model learned from only {} rows, so its stated error is rough.", summary.rows));
  if (!subject.model.outputs().classifies() && held_out > 0.95 * summary.baseline_error)
    warnings.emplace_back(
        "The model is hardly better than a constant guess, so read little into its rules.");
  if (subject.model.outputs().classifies() && held_out >= summary.baseline_error)
    warnings.emplace_back(
        "The model is wrong as often as a constant guess. Only its probabilities may be of use.");
  // Twice the chance variation of a share of wrong classes.
  const double luck = subject.model.outputs().classifies()
                          ? 2 * std::sqrt((held_out + 1e-3) / subject.raw.rows())
                          : 0;
  if (subject.raw.rows() >= kEnoughRows && subject.error > 1.4 * held_out + luck)
    warnings.push_back(Format(
        "These rows have {}, well over the held-out {}. They may differ from the training rows.",
        ErrorText(subject.model, subject.error), ErrorText(subject.model, held_out)));
  if (subject.raw.rows() >= kEnoughRows && subject.error < 0.8 * held_out - luck)
    warnings.emplace_back(
        "These rows fit far better than held-out ones did. If the model learned from them, the "
        "pictures of "
        "its errors flatter it.");
  const Vector& importances = subject.model.profile().importances;
  if (importances.size() > 2 && std::ranges::max(importances) > 0.99 &&
      held_out < 0.02 * summary.baseline_error)
    warnings.push_back(Format(
        "{} alone gives the answer almost exactly. Check that it is known before the answer is.",
        Quoted(subject.columns[ArgMax(importances)].name)));
}

void WarnOfColumns(const Subject& subject, Sentences& warnings) {
  for (const auto& [k, column] : std::views::enumerate(subject.columns)) {
    const std::string name = Quoted(column.name);
    if (column.kind == ColumnKind::kIgnored) {
      warnings.push_back(name + " was left out, since it has nearly a value for each row.");
      continue;
    }
    if (!column.flags_empty &&
        (column.numeric() ? column.low == column.high : column.levels.size() < 2))
      warnings.push_back(name + " never varied in training, so the model cannot know its effect.");
    double empty = 0;
    for (Index i = 0; i < subject.raw.rows(); ++i) empty += std::isnan(subject.raw(i, k)) ? 1 : 0;
    empty /= subject.raw.rows();
    if (empty > (column.flags_empty ? 0.05 : 0))
      warnings.push_back(Format("{} is empty in {} of these rows{}.", name, Percent(empty),
                                column.flags_empty ? "" : ", but never was in training"));
  }
  for (const auto& [name, found] : subject.unseen.by_column)
    warnings.push_back(Format("{} has a category that is new or rare in {} of these rows: {}.",
                              Quoted(name), found.rows,
                              QuotedList(Sentences(std::from_range, found.levels))));
}

void WarnOfTargets(const Subject& subject, Sentences& warnings) {
  const Matrix targets = Transposed(subject.targets);
  const Matrix answers = Transposed(subject.answers);
  const double rows = targets.cols();
  for (const auto& [o, name] : std::views::enumerate(subject.OutputNames())) {
    if (subject.model.outputs().classifies()) {
      if (const double count = Sum(targets.Row(o)); count < 0.1 * rows / targets.rows())
        warnings.push_back(Format(
            "Only {} of these rows are {}, so the share of wrong classes says little about it.",
            count, Quoted(name)));
      continue;
    }
    Vector misses(targets.cols());
    std::ranges::transform(targets.Row(o), answers.Row(o), misses.begin(),
                           [](double a, double b) { return std::abs(a - b); });
    const double far = std::max(8 * Quantile(misses, 0.9), subject.model.outputs().Unit(o));
    if (const Index wild = std::ranges::count_if(misses, [&](double miss) { return miss > far; });
        wild > 0)
      warnings.push_back(
          Format("{} is far from its prediction in {} of these rows. The worst is at {}.",
                 Quoted(name), wild, subject.target_table.Where(ArgMax(misses), {.name = name})));
  }
}

}  // namespace

Sentences Warnings(const Subject& subject) {
  Sentences warnings;
  WarnOfErrors(subject, warnings);
  const double outside =
      1 - Sum(subject.model.Covered(subject.aligned, subject.context).flat()) / subject.raw.rows();
  if (outside > 0.03)
    warnings.push_back(
        Percent(outside) +
        " of these rows are unlike the training rows, so the model extrapolates there.");
  if (subject.model.profile().clumps)
    warnings.emplace_back(
        "The training rows lie in tight clumps. If those are groups, such as patients, fit with "
        "groups: the "
        "held-out error says nothing of a new one.");
  WarnOfTargets(subject, warnings);
  WarnOfColumns(subject, warnings);
  return warnings;
}

}  // namespace rbfnet::report
