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

  const Table table = ReadTableFor(model, arguments, context);
  const Table inputs = model.encoder().Align(context, table);  // Once, for all three uses.
  const Matrix answers = model.Predict(inputs, context);
  const Matrix bounds = level ? model.PredictInterval(inputs, *level, context) : Matrix();
  const Matrix covered = model.Covered(inputs, context);
  Table result{.rows = table.rows};
  if (outputs.classifies()) {
    result.columns.push_back(Labels(outputs, answers, threshold));
    std::vector<std::string> names;
    names.reserve(outputs.labels.size());
    for (const std::string& label : outputs.labels) names.push_back("p_" + label);
    if (arguments.Has("--proba")) AddColumns(result, answers, names);
  } else {
    AddColumns(result, answers, outputs.names);
  }
  std::vector<std::string> bound_names;
  for (const std::string& name : outputs.names)
    bound_names.insert(bound_names.end(), {name + "_lower", name + "_upper"});
  if (level) AddColumns(result, bounds, bound_names);
  if (arguments.Has("--covered")) AddColumns(result, covered, {"covered"});
  KeepColumns(result, table, arguments);
  WriteCsv(context, result, output);
  if (const Index outside = std::ranges::count(covered.flat(), 0.0); outside > 0) {
    context.Note(
        fmt::format("{} of {} rows are outside the training data, where the model extrapolates; "
                    "--covered marks them 0",
                    outside, table.rows));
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
               {"-o,--output", "The CSV file to write (default: standard output)"},
               {"--proba", "Add each class's probability", kFlag},
               {"--threshold", "Of two classes, predict the second from this probability up"},
               {"--interval", "Add bounds that hold the target with this probability, such as 0.9"},
               {"--covered", "Add a column: 1 near the training data, 0 far from it", kFlag},
               {"--keep", "Copy these columns to the output", kRepeated}}),
          PredictTable};
}

}  // namespace rbfnet::cli
