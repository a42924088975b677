#include "rbfnet/model/score.h"

#include "core/fail.h"
#include "core/moments.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

Matrix OneHotLabels(const Context& context, const Outputs& outputs, const Table& table) {
  const Column& given = table.columns[table.Require(outputs.names[0])];
  const Column column = given.kind == ColumnKind::kCategory
                            ? given
                            : AsCategory(given, table.rows, LevelRole::kLabel);
  RequireFull(table, column, "target");
  const Vector codes = MatchLevels(column, outputs.labels);
  Matrix targets(table.rows, std::ssize(outputs.labels));
  for (Index i = 0; i < table.rows; ++i) {
    const double code = codes[static_cast<Index>(column[i])];
    if (code >= 0) targets(i, static_cast<Index>(code)) = 1;
  }
  for (std::size_t k = 0; k < codes.size(); ++k) {
    if (!(codes[k] >= 0))
      context.Note(fmt::format("the model has no class {}; its rows count as wrong",
                               Quoted(column.levels[k])));
  }
  return targets;
}

void ScoreClasses(MatrixView probabilities, MatrixView targets, const Outputs& outputs,
                  Score& score) {
  Vector hits(targets.cols());
  Vector actual(targets.cols());
  Vector predicted(targets.cols());
  for (Index i = 0; i < score.rows; ++i) {
    const Index guess = ArgMax(probabilities.Row(i));
    hits[guess] += targets(i, guess);
    predicted[guess] += 1;
    AddScaled(1, targets.Row(i), actual);
    score.log_loss -=
        std::log(std::max(Dot(probabilities.Row(i), targets.Row(i)), 1e-15)) / score.rows;
  }
  score.accuracy = Sum(hits) / score.rows;
  for (Index c = 0; c < targets.cols(); ++c) {
    score.classes.push_back({outputs.labels[c], static_cast<Index>(actual[c]), hits[c] / actual[c],
                             hits[c] / predicted[c]});
  }
}

double WorstError(MatrixView answers, MatrixView targets) {
  double worst = 0;
  for (Index i = 0; i < answers.rows(); ++i) {
    for (Index o = 0; o < answers.cols(); ++o)
      worst = std::max(worst, std::abs(answers(i, o) - targets(i, o)));
  }
  return worst;
}

}  // namespace

Matrix TargetsOf(const Context& context, const Outputs& outputs, const Table& table) {
  if (outputs.classifies()) return OneHotLabels(context, outputs, table);
  Table targets = table.Select(outputs.names);
  for (Column& column : targets.columns) column = AsFullNumbers(table, column, "target");
  return GatherRows(targets);
}

Matrix TargetsByPosition(const Context& context, const Outputs& outputs, Table targets) {
  if (targets.columns.size() != outputs.names.size() || outputs.names.empty())
    Fail("the model has {} targets, but {} were given", outputs.names.size(),
         targets.columns.size());
  for (std::size_t k = 0; k < outputs.names.size(); ++k) targets.columns[k].name = outputs.names[k];
  return TargetsOf(context, outputs, targets);
}

double ErrorOf(MatrixView answers, MatrixView targets, std::span<const double> weights,
               bool classes) {
  const double unit =
      classes ? 1 : WorstError(answers, targets);  // Squares of 1e160 would overflow.
  if (unit == 0) return 0;
  double sum = 0;
  for (Index i = 0; i < answers.rows(); ++i) {
    if (classes) sum += weights[i] * (1 - targets(i, ArgMax(answers.Row(i))));
    for (Index o = 0; !classes && o < answers.cols(); ++o)
      sum += weights[i] * Square((answers(i, o) - targets(i, o)) / unit);
  }
  const double mean = sum / Sum(weights.first(answers.rows()));
  return classes ? mean : unit * std::sqrt(mean / answers.cols());
}

double ErrorInUserUnits(const Outputs& outputs, MatrixView values, const Sample& rows) {
  if (outputs.classifies()) return ErrorOf(values, rows.targets, rows.weights, true);
  double error = 0;
  for (Index o = 0; o < values.cols(); ++o) {
    error = std::hypot(error, outputs.scale[o] * ErrorOf(values.Cols(o, 1), rows.targets.Cols(o, 1),
                                                         rows.weights, false));
  }
  return error / std::sqrt(values.cols());
}

Score Evaluate(const Model& model, const Table& table, const Context& context) {
  if (table.rows == 0) Fail("the table has no rows to score");
  const Outputs& outputs = model.outputs();
  const Matrix targets = TargetsOf(context, outputs, table);
  const Matrix answers = model.Predict(table.Without(outputs.names), context);
  Score score{table.rows};
  if (outputs.classifies()) {
    ScoreClasses(answers, targets, outputs, score);
    return score;
  }
  const Vector ones(table.rows, 1);
  const std::vector<Moments> moments = ColumnMoments(targets, ones);
  for (Index o = 0; o < targets.cols(); ++o) {
    const double rmse = ErrorOf(answers.Cols(o, 1), targets.Cols(o, 1), ones, false);
    score.targets.push_back({outputs.names[o], rmse,
                             WorstError(answers.Cols(o, 1), targets.Cols(o, 1)),
                             1 - Square(rmse / moments[o].deviation)});
  }
  return score;
}

}  // namespace rbfnet
