#include "cli/tables.h"
#include "core/names.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {
namespace {

enum class By { kRule, kInput };

std::vector<std::string> ShareNames(const Model& model, By by) {
  const Outputs& outputs = model.outputs();
  const std::vector<ColumnEncoding>& columns = model.encoder().columns();
  const std::vector<Rule> rules = by == By::kRule ? PartsOf(model) : std::vector<Rule>();
  const Index shares = by == By::kRule ? std::ssize(rules) : std::ssize(columns) + 1;
  std::vector<std::string> names;
  for (Index n = 0; n < shares; ++n) {
    const std::string name = by == By::kRule           ? Format("rule_{}", rules[n].number)
                             : n < std::ssize(columns) ? columns[n].name
                                                       : "baseline";
    for (const std::string& output : outputs.classifies() ? outputs.labels : outputs.names) {
      names.push_back(outputs.scale.size() == 1 ? name : Format("{}:{}", name, output));
    }
  }
  return names;
}

void Explain(const Arguments& arguments, const Context& context) {
  const std::string output = arguments.Output();
  const By by = Names<By, 2>{{"rule", "input"}}.Parse("--by", arguments.TextOr("--by", "rule"));
  const Model model = LoadPredictor(arguments);
  const std::vector<std::string> names = ShareNames(model, by);
  std::optional<Table> background;
  if (arguments.Has("--background")) {
    if (by == By::kRule) Fail<InvalidOption>("--background needs --by input");
    background = model.encoder().Align(
        context, ReadTable(arguments, context, "--background", ReadingOptions(arguments, model)));
  }
  MapTable(model, arguments, context, output, std::ssize(names), [&](const Table& inputs) {
    Table result{.rows = inputs.rows};
    AddColumns(result,
               by == By::kRule ? ExplainByRule(model, inputs, context)
               : background    ? ExplainByInput(model, inputs, *background, context)
                               : ExplainByInput(model, inputs, context),
               names);
    return result;
  });
}

}  // namespace

Command ExplainCommand() {
  using enum Option::Use;
  return {
      "explain", "Split each prediction into shares that add up to it",
      "rbfnet explain concrete.rbf new.csv --by input",
      WithReadingOptions(
          {{"model", "A model file", kRequired},
           {"table", "The rows to explain", kRequired},
           {"--by", "rule (the default), or input"},
           {"--background", "Rows to compare with, for --by input (default: the training rows)"},
           {"-o,--output", "The CSV or .parquet file to write (default: standard output)"},
           {"--keep", "Copy these columns to the output", kRepeated}}),
      Explain};
}

}  // namespace rbfnet::cli
