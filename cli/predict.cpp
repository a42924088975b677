#include "cli/tables.h"
#include "core/fail.h"
#include "core/numeric.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {
namespace {

Column Labels(const Outputs& outputs, MatrixView probabilities, std::optional<double> threshold) {
  Vector codes(probabilities.rows());
  for (Index i = 0; i < probabilities.rows(); ++i) {
    codes[i] = threshold ? static_cast<Index>(probabilities(i, 1) >= *threshold)
                         : ArgMax(probabilities.Row(i));
  }
  Column column = Column::Numbers(outputs.names[0], std::move(codes));
  column.kind = ColumnKind::kCategory;
  column.levels = outputs.labels;
  return column;
}

void PredictTable(const Arguments& arguments, const Context& context) {
  const std::string output = arguments.Output();
  const std::optional<double> threshold = arguments.Number("--threshold", 0, 1);
  const Model model = LoadPredictor(arguments);
  const Outputs& outputs = model.outputs();
  const std::optional<double> level = arguments.Number("--interval", 0, 1);
  if (arguments.Has("--proba") && !outputs.classifies())
    Fail<InvalidOption>("--proba needs a classifier, and this model is a regression");
  if (threshold && outputs.labels.size() != 2)
    Fail<InvalidOption>("--threshold needs a classifier of two classes");

  std::vector<std::string> chances;
  std::vector<std::string> bounds;
  chances.reserve(outputs.labels.size());
  for (const std::string& label : outputs.labels) chances.push_back("p_" + label);
  std::vector<std::string> deviations;
  for (const std::string& name : outputs.names) {
    bounds.insert(bounds.end(), {name + "_lower", name + "_upper"});
    deviations.push_back(name + "_std");
  }

  const Precision precision = arguments.Has("--float32") ? Precision::kFloat32 : Precision::kAuto;
  Index rows = 0;
  Index outside = 0;
  MapTable(
      model, arguments, context, output, 3 * model.network().outputs(), [&](const Table& inputs) {
        Table result{.rows = inputs.rows};
        Matrix answers = model.Predict(inputs, context, precision);
        if (outputs.classifies()) result.columns.push_back(Labels(outputs, answers, threshold));
        if (!outputs.classifies() || arguments.Has("--proba"))
          AddColumns(result, std::move(answers), outputs.classifies() ? chances : outputs.names);
        if (arguments.Has("--std"))
          AddColumns(result, model.PredictStd(inputs, context), deviations);
        if (level) AddColumns(result, model.PredictInterval(inputs, *level, context), bounds);
        Matrix covered = model.Covered(inputs, context);
        rows += inputs.rows;
        outside += std::ranges::count(covered.flat(), 0.0);
        if (arguments.Has("--covered")) AddColumns(result, std::move(covered), {"covered"});
        return result;
      });
  if (outside > 0) {
    context.Note(
        Format("{} of {} rows are outside the training data, where the model extrapolates; "
               "--covered marks them 0",
               outside, rows));
  }
}

}  // namespace

Command PredictCommand() {
  using enum Option::Use;
  return {"predict", "Predict each row of a table",
          "rbfnet predict concrete.rbf new.csv -o predictions.csv --keep id",
          WithReadingOptions(
              {{"model", "A model file", kRequired},
               {"table", "The rows to predict; columns are matched by name", kRequired},
               {"-o,--output", "The CSV or .parquet file to write (default: standard output)"},
               {"--proba", "Add each class's probability", kFlag},
               {"--threshold", "Of two classes, predict the second from this probability up"},
               {"--std", "Add the standard deviation of the function behind the target", kFlag},
               {"--interval", "Add bounds that hold the target with this probability, such as 0.9"},
               {"--covered", "Add a column: 1 near the training data, 0 far from it", kFlag},
               {"--float32",
                "Work in float32 where that stays within 1e-5 of the target's deviation", kFlag},
               {"--keep", "Copy these columns to the output", kRepeated}}),
          PredictTable};
}

}  // namespace rbfnet::cli
