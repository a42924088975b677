#include "rbfnet/model/score.h"

#include "core/fail.h"
#include "core/moments.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

Matrix OneHotLabels(const Context& context, const Outputs& outputs, const Table& table) {
  const auto note = [&](const std::string& /*place*/, const std::string& label) {
    context.Note(Format("the model has no class {}; its rows count as wrong", Quoted(label)));
  };
  const Column positions = LabelPositions(table, table.columns[0], outputs.labels, note);
  Matrix targets(table.rows, std::ssize(outputs.labels));
  for (Index i = 0; i < table.rows; ++i) {
    if (positions[i] >= 0) targets(i, static_cast<Index>(positions[i])) = 1;
  }
  return targets;
}

// Sums over blocks of rows.
class Tally {
 public:
  explicit Tally(const Outputs& outputs) : outputs_(outputs), columns_(outputs.scale.size()) {}

  void Add(MatrixView answers, MatrixView targets) {
    rows_ += answers.rows();
    if (outputs_.classifies()) {
      AddClasses(answers, targets);
    } else {
      AddNumbers(answers, targets);
    }
  }

  Score Finish() const {
    if (rows_ == 0) Fail("the table has no rows to score");
    Score score{.rows = rows_, .log_loss = log_loss_ / rows_};
    for (std::size_t o = 0; o < columns_.size(); ++o) {
      const auto& [hits, actual, predicted, norm, worst, moments] = columns_[o];
      const double rmse = norm / std::sqrt(rows_);
      score.accuracy += hits;
      if (outputs_.classifies()) {
        score.classes.push_back(
            {outputs_.labels[o], static_cast<Index>(actual), hits / actual, hits / predicted});
      } else {
        score.targets.push_back(
            {outputs_.names[o], rmse, worst, 1 - Square(rmse / moments.deviation)});
      }
    }
    score.accuracy /= rows_;
    return score;
  }

 private:
  struct Output {
    double hits = 0;
    double actual = 0;
    double predicted = 0;
    double norm = 0;  // Of the errors.
    double worst = 0;
    Moments moments;
  };

  void AddClasses(MatrixView probabilities, MatrixView targets) {
    for (Index i = 0; i < targets.rows(); ++i) {
      const Index guess = ArgMax(probabilities.Row(i));
      const Index truth = ArgMax(targets.Row(i));
      columns_[guess].hits += targets(i, guess);
      columns_[guess].predicted += 1;
      columns_[truth].actual += targets(i, truth);
      log_loss_ -= std::log(std::max(probabilities(i, truth) * targets(i, truth), 1e-15));
    }
  }

  void AddNumbers(MatrixView answers, MatrixView targets) {
    const Vector ones(targets.rows(), 1);
    const std::vector<Moments> moments = ColumnMoments(targets, ones);
    for (Index o = 0; o < targets.cols(); ++o) {
      Output& output = columns_[o];
      const double rmse = ErrorOf(answers.Cols(o, 1), targets.Cols(o, 1), ones, false);
      output.norm = std::hypot(output.norm, rmse * std::sqrt(targets.rows()));
      output.worst = std::max(output.worst, WorstError(answers.Cols(o, 1), targets.Cols(o, 1)));
      output.moments.Merge(moments[o]);
    }
  }

  const Outputs& outputs_;
  std::vector<Output> columns_;
  Index rows_ = 0;
  double log_loss_ = 0;
};

}  // namespace

Matrix TargetsOf(const Context& context, const Outputs& outputs, const Table& table) {
  return TargetsByPosition(context, outputs, table.Select(outputs.names));
}

Matrix TargetsByPosition(const Context& context, const Outputs& outputs, Table targets) {
  targets.named = false;
  targets = outputs.Match(targets);
  if (outputs.classifies()) return OneHotLabels(context, outputs, targets);
  for (Column& column : targets.columns) column = AsFullNumbers(targets, column, "target");
  return GatherRows(targets);
}

Score Evaluate(const Model& model, const Blocks& blocks, const Context& context) {
  const Outputs& outputs = model.outputs();
  Tally tally(outputs);
  UnseenLevels unseen;
  blocks([&](const Table& block) {
    if (block.rows == 0) return;
    const Table answers = block.Select(outputs.names);
    const Table aligned = model.encoder().Align(block.Without(outputs.names), unseen);
    ForEachSlice(context, aligned, std::ssize(outputs.scale), [&](const Table& inputs) {
      const Table slice = answers.Rows(inputs.first_row - block.first_row, inputs.rows);
      const Matrix targets = TargetsByPosition(context, outputs, slice);
      tally.Add(model.Predict(inputs, context), targets);
    });
  });
  unseen.Report(context);
  return tally.Finish();
}

Score Evaluate(const Model& model, const Table& table, const Context& context) {
  return Evaluate(model, [&](const auto& visit) { visit(table); }, context);
}

}  // namespace rbfnet
