#include "training/training_rows.h"

#include <set>

#include "core/fail.h"
#include "core/moments.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

// How many distinct values a column of whole numbers has, up to one past `limit`, which any
// fraction gives too.
Index CountWholeValues(const Column& column, Index rows, Index limit) {
  std::set<double> values;
  for (Index i = 0; i < rows && std::ssize(values) <= limit; ++i) {
    if (column[i] != std::round(column[i])) return limit + 1;
    values.insert(column[i]);
  }
  return std::ssize(values);
}

Task InferTask(const Context& context, const Table& targets) {
  constexpr Index kFewValues = 12;
  if (targets.columns.size() != 1) return Task::kRegression;
  const Column& column = targets.columns[0];
  if (InferKind(column, targets.rows) == ColumnKind::kCategory) return Task::kClassification;
  const Index values =
      CountWholeValues(AsFullNumbers(targets, column, "target"), targets.rows, kFewValues);
  if (values > 2 && values <= kFewValues && targets.rows > 2 * values) {
    context.Note(
        fmt::format("target {} has only {} values, and is fitted as a number; if they are classes, "
                    "pass --task classification",
                    Quoted(column.name), values));
  }
  return values == 2 && targets.rows > 2 ? Task::kClassification : Task::kRegression;
}

// Leaves `targets` as full columns of numbers or of labels' positions.
Outputs InterpretTargets(const Context& context, Table& targets, const FitOptions& options) {
  Outputs outputs;
  for (const Column& column : targets.columns) outputs.names.push_back(column.name);
  if ((options.task ? *options.task : InferTask(context, targets)) == Task::kRegression) {
    for (Column& column : targets.columns) column = AsFullNumbers(targets, column, "target");
    return outputs;
  }
  if (targets.columns.size() != 1)
    Fail("a classifier takes one target column, not {}", targets.columns.size());
  Column& column = targets.columns[0];
  if (!column.has_levels()) {
    const bool whole =
        CountWholeValues(AsNumbers(targets, column), targets.rows, kMaxClasses) <= kMaxClasses;
    outputs.label_kind = whole ? LabelKind::kInteger : LabelKind::kFloat;
  }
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
  outputs.label_kind = options.label_kind.value_or(outputs.label_kind);
  outputs.shift.assign(column.levels.size(), 0);
  outputs.scale.assign(column.levels.size(), 1);
  return outputs;
}

void ScaleTargets(const Table& targets, const CanonicalRows& canonical, bool intercept,
                  Outputs& outputs) {
  for (const Moments& moments :
       ColumnMoments(GatherRows(targets, canonical.rows), canonical.weights)) {
    const double scale =
        intercept ? moments.deviation : std::hypot(moments.deviation, moments.mean);
    outputs.shift.push_back(intercept ? moments.mean : 0);
    outputs.scale.push_back(scale > 0 ? scale : std::numeric_limits<double>::min());
  }
}

Vector WeightsOfRows(const Table& targets, std::span<const double> given, const Outputs& outputs,
                     const ClassWeights& class_weights) {
  Vector weights(given.begin(), given.end());
  if (weights.empty()) weights.assign(targets.rows, 1);
  if (std::ssize(weights) != targets.rows)
    Fail("there are {} rows but {} sample weights", targets.rows, weights.size());
  for (Index i = 0; i < targets.rows; ++i) {
    if (weights[i] >= 0 && std::isfinite(weights[i])) continue;
    Fail("{}: {} is not a finite, non-negative weight", targets.Where(i, {.name = "sample weight"}),
         weights[i]);
  }
  if (!class_weights.balanced && class_weights.by_label.empty()) return weights;
  if (!outputs.classifies())
    Fail<InvalidOption>("class_weight is for classification; weigh a regression's rows instead");

  const Column& labels = targets.columns[0];
  Vector factors(outputs.labels.size(), 1);
  if (class_weights.balanced) {
    Vector totals(factors.size());
    for (Index i = 0; i < targets.rows; ++i) totals[static_cast<Index>(labels[i])] += weights[i];
    for (std::size_t c = 0; c < totals.size(); ++c)
      factors[c] = totals[c] > 0 ? Sum(totals) / (totals.size() * totals[c]) : 0;
  }
  for (const auto& [label, factor] : class_weights.by_label) {
    const double position = MatchLevels({.name = "", .levels = {label}}, outputs.labels)[0];
    if (!(position >= 0))
      Fail<InvalidOption>("class_weight names {}, but the classes are {}", Quoted(label),
                          QuotedList(outputs.labels));
    factors[static_cast<Index>(position)] = factor;
  }
  for (Index i = 0; i < targets.rows; ++i) weights[i] *= factors[static_cast<Index>(labels[i])];
  return weights;
}

void CheckShapes(const Table& inputs, const Table& targets) {
  if (inputs.rows == 0) Fail("{} has no rows", inputs.source.empty() ? "the table" : inputs.source);
  if (targets.rows != inputs.rows)
    Fail("the inputs have {} rows but the targets have {}", inputs.rows, targets.rows);
  if (std::ssize(inputs.columns) > kMaxColumns)
    Fail<TooLarge>("the table has more than {} columns; keep fewer", kMaxColumns);
  std::set<std::string_view> names;
  for (const Column& column : inputs.columns) {
    if (!names.insert(column.name).second)
      Fail("two input columns are called {}; rename one", Quoted(column.name));
  }
}

}  // namespace

TrainingRows TrainingRows::Prepare(const Context& context, const Table& inputs,
                                   const Table& targets, std::span<const double> weights,
                                   const FitOptions& options) {
  CheckShapes(inputs, targets);
  Table answers = targets;
  Outputs outputs = InterpretTargets(context, answers, options);
  const Table settled = InterpretInputs(context, inputs);
  CanonicalRows canonical =
      Canonicalize(settled, answers,
                   WeightsOfRows(answers, weights, outputs, options.class_weights), options.seed);
  if (canonical.rows.empty()) Fail("every sample weight is zero; at least one must be positive");
  if (!outputs.classifies()) ScaleTargets(answers, canonical, options.fit_intercept, outputs);

  Encoder encoder =
      Encoder::Fit(context, settled, canonical.rows, canonical.weights, options.scale);
  if (encoder.width() == 0) Fail("the table has no input columns to learn from");
  Table aligned = encoder.Align(context, settled);
  return {std::move(aligned), std::move(answers), std::move(canonical), std::move(encoder),
          std::move(outputs)};
}

Sample TrainingRows::Read(Index first, Index count) const {
  const std::span<const Index> rows = std::span(canonical_.rows).subspan(first, count);
  const auto weights = canonical_.weights.begin() + first;
  Sample sample{encoder_.Encode(GatherRows(inputs_, rows)),
                Matrix(count, std::ssize(outputs_.scale)), Vector(weights, weights + count)};
  for (Index i = 0; i < count; ++i) {
    if (outputs_.classifies()) {
      sample.targets(i, static_cast<Index>(targets_.columns[0][rows[i]])) = 1;
      continue;
    }
    for (Index o = 0; o < sample.targets.cols(); ++o) {
      sample.targets(i, o) = (targets_.columns[o][rows[i]] - outputs_.shift[o]) / outputs_.scale[o];
    }
  }
  return sample;
}

}  // namespace rbfnet
