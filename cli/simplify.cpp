
#include "cli/overview.h"
#include "cli/tables.h"
#include "cli/terminal.h"
#include "core/format.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "model/error_text.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {
namespace {

void SimplifyModel(const Arguments& arguments, const Context& context) {
  const std::string output = arguments.Output();
  RequireModelName(output);
  const double tolerance = arguments.Number("--tolerance", 0, 1).value_or(kUsualTolerance);
  const Model model = LoadPredictor(arguments);
  const Table table = ReadTableFor(model, arguments, context);
  const std::vector<std::string>& targets = model.outputs().names;
  const Vector weights = WeightsOf(table, arguments);
  const Batch batch{table.Without(targets), table.Select(targets), weights,
                    table.Select(arguments.All("--groups"))};
  const SimplifyResult result = Simplify(model, batch, tolerance, context);
  Save(result.model, output);
  ClearProgress();
  if (IsStandardOutput(output)) return;
  WriteFile("-",
            Format("Units: {} to {}\nError on these rows: {} to {}\n", model.network().unit_count(),
                   result.model.network().unit_count(), ErrorText(model, result.error_before),
                   ErrorText(model, result.error_after)));
}

}  // namespace

Command SimplifyCommand() {
  using enum Option::Use;
  return {"simplify", "Merge and drop rules while the error barely rises",
          "rbfnet simplify concrete.rbf concrete.csv -o small.rbf",
          WithReadingOptions({{"model", "A model file", kRequired},
                              {"table", "Rows with inputs and targets, to refit on", kRequired},
                              {"-o,--output", "The model file to write", kRequired},
                              WeightOption(),
                              GroupsOption(),
                              {"--tolerance",
                               "The most that the RMSE over the target's standard deviation, or "
                               "the share of wrong classes, may rise (default: 0.01)"}}),
          SimplifyModel};
}

}  // namespace rbfnet::cli
