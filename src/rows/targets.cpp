#include "rows/targets.h"

#include <set>

#include "core/fail.h"
#include "core/numeric.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr Index kFewValues = 12;

// How many distinct values a lone target has, if they are few and whole; otherwise zero.
Index CountWholeValues(const Table& targets) {
  if (targets.columns.size() != 1) return 0;
  const Column column = AsFullNumbers(targets, targets.columns[0], "target");
  std::set<double> values;
  for (Index i = 0; i < targets.rows; ++i) {
    values.insert(column[i]);
    if (column[i] != std::round(column[i]) || std::ssize(values) > kFewValues) return 0;
  }
  return std::ssize(values);
}

// Labels are numbers only if Python would print them back as they stand: 1.1, but not 1.10 or
// 02134.
LabelKind KindOfLabels(std::span<const std::string> labels) {
  const auto is_float = [](const std::string& label) {
    const std::optional<double> value = PlainNumber(label);
    return value && (label == NumberText(*value) || label == NumberText(*value) + ".0");
  };
  const auto is_integer = [&](const std::string& label) {
    return is_float(label) && label.find_first_of(".e") == std::string::npos;
  };
  const auto is_boolean = [](const std::string& label) { return ParseBoolean(label).has_value(); };
  return std::ranges::all_of(labels, is_integer)   ? LabelKind::kInteger
         : std::ranges::all_of(labels, is_float)   ? LabelKind::kFloat
         : std::ranges::all_of(labels, is_boolean) ? LabelKind::kBoolean
                                                   : LabelKind::kText;
}

// A file's reader calls a second "y" "y.1", so a model that does the same can be scored on it.
std::vector<std::string> DistinctNames(const Table& targets) {
  std::set<std::string> taken;
  std::vector<std::string> names = targets.Names();
  for (std::string& name : names) name = ClaimName(name, taken);
  return names;
}

}  // namespace

Task TaskOf(const Table& targets, const FitOptions& options) {
  if (options.task) return *options.task;
  const bool classes =
      targets.columns.size() == 1 &&
      (InferKind(targets.columns[0], targets.rows) == ColumnKind::kCategory ||
       (options.loss == LossKind::kSquared && CountWholeValues(targets) == 2 && targets.rows > 2));
  return classes ? Task::kClassification : Task::kRegression;
}

Outputs InterpretTargets(const Context& context, Table& targets, const FitOptions& options) {
  Outputs outputs{.names = DistinctNames(targets), .column_shaped = options.column_shaped};
  if (TaskOf(targets, options) == Task::kRegression) {
    for (Column& column : targets.columns) {
      column = targets.columns.size() > 1 ? AsNumbers(targets, column, ColumnKind::kNumber)
                                          : AsFullNumbers(targets, column, "target");
      outputs.formats.push_back(column.format);
    }
    outputs.loss = {options.loss, options.quantile};
    if (outputs.loss.logarithmic()) outputs.link = Link::kLog;
    const Index values =
        options.task || options.loss != LossKind::kSquared ? 0 : CountWholeValues(targets);
    if (values > 2 && targets.rows > 2 * values) {
      context.Note(
          Format("target {} has only {} values, and is fitted as a number; if they are classes, "
                 "pass --task classification",
                 Quoted(outputs.names[0]), values));
    }
    return outputs;
  }
  if (options.loss != LossKind::kSquared)
    Fail<InvalidOption>(
        "loss is for a regression, and this target holds classes; if it does not, pass --task "
        "regression");
  if (targets.columns.size() != 1)
    Fail("a classifier takes one target column, not {}", targets.columns.size());
  Column& column = targets.columns[0];
  if (!column.has_levels()) column = AsNumbers(targets, column, column.kind);
  if (column.kind != ColumnKind::kCategory)
    column = AsCategory(column, targets.rows, LevelRole::kLabel);
  RequireFull(targets, column, "target");
  if (std::ssize(column.levels) > kMaxClasses) {
    Fail<TooLarge>(
        "target {} has {} classes, and the limit is {}; use regression for a quantity, or merge "
        "rare classes",
        Quoted(column.name), column.levels.size(), kMaxClasses);
  }
  outputs.link = Link::kClipped;
  outputs.labels = column.levels;
  outputs.label_kind = options.label_kind.value_or(KindOfLabels(column.levels));
  outputs.shift.assign(column.levels.size(), 0);
  outputs.scale.assign(column.levels.size(), 1);
  return outputs;
}

Vector ClassFactors(const Outputs& outputs, const ClassWeights& class_weights,
                    std::span<const double> totals) {
  if (!class_weights.balanced && class_weights.by_label.empty()) return {};
  if (!outputs.classifies())
    Fail<InvalidOption>("class_weight is for classification; weigh a regression's rows instead");
  Vector factors(outputs.labels.size(), 1);
  for (std::size_t c = 0; class_weights.balanced && c < totals.size(); ++c)
    factors[c] = totals[c] > 0 ? Sum(totals) / (totals.size() * totals[c]) : 0;
  std::vector<std::string> unknown;
  for (const auto& [label, factor] : class_weights.by_label) {
    const double position = MatchLevels({.name = "", .levels = {label}}, outputs.labels)[0];
    if (position >= 0) {
      factors[static_cast<Index>(position)] = factor;
    } else {
      unknown.push_back(label);
    }
  }
  // A fold may lack a class. But if another class then has no weight, the name is likely a slip.
  if (!unknown.empty() && class_weights.by_label.size() - unknown.size() < factors.size()) {
    Fail<InvalidOption>("class_weight names {}, but the classes are {}", QuotedList(unknown),
                        QuotedList(outputs.labels));
  }
  return factors;
}

}  // namespace rbfnet
