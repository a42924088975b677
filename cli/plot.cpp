#include "cli/tables.h"
#include "core/fail.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {
namespace {

void Plot(const Arguments& arguments, const Context& context) {
  if (!arguments.extensions.plot)
    Fail(
        "plot needs Python's libraries: pip install 'rbfnet[plot]', and use the rbfnet command "
        "that it installs");
  const std::string output = arguments.Output();
  const std::string suffix = SuffixOf(output);
  if (suffix != ".png" && suffix != ".svg" && suffix != ".pdf")
    Fail<InvalidOption>("the suffix of {} must be .png, .svg or .pdf", output);
  const Model model = LoadPredictor(arguments);
  const Table table = ReadTableFor(model, arguments, context);
  if (table.rows == 0) Fail("{} has no rows", table.source);
  const Matrix raw =
      GatherRows(model.encoder().Align(context, table.Without(model.outputs().names)));
  WriteFile(output, arguments.extensions.plot(
                        model, raw, TargetsOf(context, model.outputs(), table), suffix.substr(1)));
}

}  // namespace

Command PlotCommand() {
  using enum Option::Use;
  return {
      "plot", "Draw a model's errors, responses and rules",
      "rbfnet plot concrete.rbf test.csv -o concrete.png",
      WithReadingOptions({{"model", "A model file", kRequired},
                          {"table", "Rows with inputs and targets", kRequired},
                          {"-o,--output", "The picture to write: .png, .svg or .pdf", kRequired}}),
      Plot};
}

}  // namespace rbfnet::cli
