#include "cli/tables.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {

Command ReportCommand() {
  using enum Option::Use;
  return {"report", "Write one page on a model: its error, rules, responses and warnings",
          "rbfnet report concrete.rbf test.csv -o concrete.html",
          WithReadingOptions({{"model", "A model file", kRequired},
                              {"table", "Rows with inputs and targets", kRequired},
                              {"-o,--output", "The .html file to write", kRequired}}),
          [](const Arguments& arguments, const Context& context) {
            const std::string output = arguments.Output();
            const Model model = LoadPredictor(arguments);
            const Table table = ReadTableFor(model, arguments, context);
            const std::vector<std::string>& targets = model.outputs().names;
            WriteReport(model, output, table.Without(targets), table.Select(targets), context);
          }};
}

}  // namespace rbfnet::cli
