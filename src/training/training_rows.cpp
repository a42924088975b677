#include "training/training_rows.h"

#include <set>

#include "core/fail.h"
#include "core/moments.h"
#include "table/canonical.h"
#include "table/interpret.h"
#include "table/learn_encoding.h"
#include "table/text.h"
#include "training/targets.h"

namespace rbfnet {
namespace {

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
  const auto refuse = [&](const std::string& place, const std::string& label) {
    Fail("{}: the model does not know the class {}; its classes are {}", place, Quoted(label),
         QuotedList(outputs.labels));
  };
  Table answers = outputs.Match(batch.targets);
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
