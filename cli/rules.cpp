#include "cli/command.h"
#include "core/output_file.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {

Command RulesCommand() {
  using enum Option::Use;
  return {
      "rules",
      "Print the model as fuzzy rules, the most widely used first",
      "rbfnet rules concrete.rbf",
      {{"model", "A model file", kRequired}, {"--json", "Print JSON, at full precision", kFlag}},
      [](const Arguments& arguments, const Context& /*context*/) {
        const Model model = Load(arguments.Text("model"));
        WriteFile("-", arguments.Has("--json") ? RulesJson(model) : RulesText(model));
      }};
}

}  // namespace rbfnet::cli
