#include "training/training_rows.h"

#include <set>

#include "core/fail.h"
#include "core/moments.h"
#include "table/canonical.h"
#include "table/interpret.h"
#include "table/learn_encoding.h"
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
        Format("target {} has only {} values, and is fitted as a number; if they are classes, "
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

void ScaleTargets(std::span<const Moments> targets, bool intercept, Outputs& outputs) {
  for (const Moments& moments : targets) {
    const double scale =
        intercept ? moments.deviation : std::hypot(moments.deviation, moments.mean);
    outputs.shift.push_back(intercept ? moments.mean : 0);
    outputs.scale.push_back(std::max(scale, kConstantTargetScale));
  }
}

Vector WeightsOfRows(const Batch& batch, const Table& answers,
                     std::span<const double> class_factors) {
  Vector weights(batch.weights.begin(), batch.weights.end());
  weights.resize(answers.rows, 1);
  for (Index i = 0; !class_factors.empty() && i < answers.rows; ++i)
    weights[i] *= class_factors[static_cast<Index>(answers.columns[0][i])];
  return weights;
}

Vector ClassTotals(const Batch& batch, const Table& answers, const Outputs& outputs) {
  Vector totals(outputs.labels.size());
  for (Index i = 0; outputs.classifies() && i < answers.rows; ++i)
    totals[static_cast<Index>(answers.columns[0][i])] +=
        batch.weights.empty() ? 1 : batch.weights[i];
  return totals;
}

}  // namespace

void CheckBatch(const Batch& batch) {
  const auto& [inputs, targets, weights] = batch;
  if (targets.rows != inputs.rows)
    Fail("the inputs have {} rows but the targets have {}", inputs.rows, targets.rows);
  if (std::ssize(inputs.columns) > kMaxColumns)
    Fail<TooLarge>("the table has more than {} columns; keep fewer", kMaxColumns);
  std::set<std::string_view> names;
  for (const Column& column : inputs.columns) {
    if (!names.insert(column.name).second)
      Fail("two input columns are called {}; rename one", Quoted(column.name));
  }
  if (!weights.empty() && std::ssize(weights) != inputs.rows)
    Fail("there are {} rows but {} sample weights", inputs.rows, weights.size());
  for (Index i = 0; i < std::ssize(weights); ++i) {
    if (weights[i] >= 0 && std::isfinite(weights[i])) continue;
    Fail("{}: {} is not a finite, non-negative weight", targets.Where(i, {.name = "sample weight"}),
         weights[i]);
  }
}

Vector ClassFactors(const Outputs& outputs, const ClassWeights& class_weights,
                    std::span<const double> totals) {
  if (!class_weights.balanced && class_weights.by_label.empty()) return {};
  if (!outputs.classifies())
    Fail<InvalidOption>("class_weight is for classification; weigh a regression's rows instead");
  Vector factors(outputs.labels.size(), 1);
  for (std::size_t c = 0; class_weights.balanced && c < totals.size(); ++c)
    factors[c] = totals[c] > 0 ? Sum(totals) / (totals.size() * totals[c]) : 0;
  for (const auto& [label, factor] : class_weights.by_label) {
    const double position = MatchLevels({.name = "", .levels = {label}}, outputs.labels)[0];
    if (!(position >= 0))
      Fail<InvalidOption>("class_weight names {}, but the classes are {}", Quoted(label),
                          QuotedList(outputs.labels));
    factors[static_cast<Index>(position)] = factor;
  }
  return factors;
}

TrainingRows TrainingRows::Prepare(const Context& context, const Batch& batch,
                                   const FitOptions& options, std::span<const Moments> known) {
  if (batch.inputs.rows == 0)
    Fail("{} has no rows", batch.inputs.source.empty() ? "the table" : batch.inputs.source);
  CheckBatch(batch);
  Table answers = batch.targets;
  Outputs outputs = InterpretTargets(context, answers, options);
  const Table settled = InterpretInputs(context, batch.inputs);
  Vector factors =
      ClassFactors(outputs, options.class_weights, ClassTotals(batch, answers, outputs));
  auto [order, weights] =
      Canonicalize(settled, answers, WeightsOfRows(batch, answers, factors), options.seed);
  if (order.empty()) Fail("{}", kAllWeightsZero);
  if (!outputs.classifies()) {
    ScaleTargets(known.empty() ? ColumnMoments(GatherRows(answers, order), weights)
                               : known.last(answers.columns.size()),
                 options.fit_intercept, outputs);
  }
  Encoder encoder = LearnEncoding(context, settled, order, weights, options.scale, known);
  if (encoder.width() == 0) Fail("the table has no input columns to learn from");
  Table aligned = encoder.Align(context, settled);
  return {{std::move(encoder), std::move(outputs), std::move(factors)},
          std::move(aligned),
          std::move(answers),
          std::move(order),
          std::move(weights)};
}

TrainingRows TrainingRows::Under(const Encoding& encoding, const Batch& batch,
                                 UnseenLevels& unseen) {
  const Outputs& outputs = encoding.outputs;
  if (batch.targets.columns.size() != outputs.names.size())
    Fail("the model has {} targets, but {} were given", outputs.names.size(),
         batch.targets.columns.size());
  const auto refuse = [&](const std::string& place, const std::string& label) {
    Fail("{}: the model does not know the class {}; its classes are {}", place, Quoted(label),
         QuotedList(outputs.labels));
  };
  const auto named = [&](const std::string& name) { return batch.targets.Find(name).has_value(); };
  Table answers = batch.targets.named && std::ranges::all_of(outputs.names, named)
                      ? batch.targets.Select(outputs.names)
                      : batch.targets;
  for (Column& column : answers.columns) {
    column = outputs.classifies() ? LabelPositions(answers, column, outputs.labels, refuse)
                                  : AsFullNumbers(answers, column, "target");
  }
  Vector weights = WeightsOfRows(batch, answers, encoding.class_factors);
  std::vector<Index> order = Iota(answers.rows);
  std::erase_if(order, [&](Index i) { return weights[i] == 0; });
  std::erase(weights, 0.0);
  return {encoding, encoding.encoder.Align(batch.inputs, unseen), std::move(answers),
          std::move(order), std::move(weights)};
}

Sample TrainingRows::Take(std::span<const Index> positions) const {
  const Outputs& outputs = encoding_.outputs;
  const Index count = std::ssize(positions);
  std::vector<Index> rows(count);
  std::ranges::transform(positions, rows.begin(), [&](Index n) { return order_[n]; });
  Sample sample{encoder().Encode(GatherRows(inputs_, rows)),
                Matrix(count, std::ssize(outputs.scale)), rbfnet::Take(weights_, positions)};
  for (Index i = 0; i < count; ++i) {
    if (outputs.classifies()) {
      sample.targets(i, static_cast<Index>(targets_.columns[0][rows[i]])) = 1;
      continue;
    }
    for (Index o = 0; o < sample.targets.cols(); ++o) {
      sample.targets(i, o) = (targets_.columns[o][rows[i]] - outputs.shift[o]) / outputs.scale[o];
    }
  }
  return sample;
}

}  // namespace rbfnet
