#include "report/subject.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "rbfnet/model/score.h"

namespace rbfnet::report {

Subject::Subject(const Model& fitted, const Table& given_inputs, const Table& given_targets,
                 const Context& shared)
    : model(fitted), inputs(given_inputs), target_table(given_targets), context(shared) {
  if (model.outputs().names.empty())
    Fail("this model is a hidden layer alone, so there is nothing to report");
  if (inputs.rows == 0) Fail("a report needs rows with targets");
  if (inputs.rows != target_table.rows)
    Fail("the inputs have {} rows but the targets have {}", inputs.rows, target_table.rows);
  aligned = model.encoder().Align(inputs, unseen);
  raw = GatherRows(aligned);
  targets = TargetsByPosition(context, model.outputs(), model.outputs().Match(target_table));
  answers = model.Predict(aligned, context);
  error = ErrorOf(answers, targets, Vector(raw.rows(), 1), model.outputs().classifies());
}

Matrix Subject::Predict(MatrixView rows) const {
  Table table = Table::Borrow(rows);
  table.raw = true;
  return model.Predict(table, context);
}

Matrix Subject::Some(Index count) const {
  std::vector<Index> rows = Iota(std::min(count, raw.rows()));
  for (Index& row : rows) row = row * raw.rows() / std::ssize(rows);
  return TakeRows(raw, rows);
}

Vector Subject::Steps(Index column) const {
  constexpr Index kSteps = 41;
  constexpr Index kMostLevels = 12;
  const ColumnEncoding& encoding = columns[column];
  if (!encoding.numeric())
    return {std::from_range, Iota(std::min(kMostLevels, std::ssize(encoding.levels)))};
  Vector values(std::from_range, Matrix(Some(5000).Cols(column, 1)).flat());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  // A long tail would squeeze the rows into a corner.
  const bool enough = values.size() > 50 && Quantile(values, 0.01) < Quantile(values, 0.99);
  const double low = enough ? Quantile(values, 0.01) : encoding.low;
  double high = enough ? Quantile(values, 0.99) : encoding.high;
  if (encoding.wraps) high = std::min(high, low + encoding.periods[0]);
  Vector steps;
  for (Index n = 0; n < kSteps; ++n) steps.push_back(std::lerp(low, high, 1.0 * n / (kSteps - 1)));
  return steps;
}

double Subject::HiddenPeriod(Index column) const {
  constexpr double kMostCycles = 5;
  const ColumnEncoding& encoding = columns[column];
  double longest = 0;
  for (const double period : encoding.periods) {
    if (!encoding.wraps && kMostCycles * period < encoding.high - encoding.low)
      longest = std::max(longest, period);
  }
  return longest;
}

}  // namespace rbfnet::report
