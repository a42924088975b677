
#include "cli/command.h"
#include "cli/overview.h"
#include "core/format.h"
#include "core/output_file.h"
#include "model/error_text.h"
#include "rbfnet/rbfnet.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet::cli {
namespace {

std::string Describe(const ColumnEncoding& column) {
  switch (column.kind) {
    case ColumnKind::kNumber:
      return Format("numbers from {:.6g} to {:.6g}", column.low, column.high);
    case ColumnKind::kTime:
      return Format("times from {} to {}", TimeText(column.low), TimeText(column.high));
    case ColumnKind::kCategory:
      return "categories " + QuotedList(column.levels);
    default:
      return "left out as an identifier";
  }
}

std::string Report(const Model& model) {
  std::string text = Overview(model);
  if (model.outputs().classifies())
    text += Format("Classes:        {}\n", QuotedList(model.outputs().labels));
  if (!model.summary().candidates.empty())
    text += "Recipes tried, with their share of the model:\n";
  for (const auto& [name, units, error, seconds, share] : model.summary().candidates)
    text += Format("  {:5.1f}%  {}: {} with {} units, in {:.2f} s\n", 100 * share, Printable(name),
                   ErrorText(model, error), units, seconds);
  text += "Columns, with their importance:\n";
  for (std::size_t k = 0; k < model.encoder().columns().size(); ++k) {
    const ColumnEncoding& column = model.encoder().columns()[k];
    text +=
        Format("  {:5.1f}%  {}: {}{}\n", 100 * model.profile().importances[k],
               Printable(column.name), Describe(column), column.flags_empty ? ", some empty" : "");
  }
  return text;
}

void PrintInfo(const Arguments& arguments, const Context& /*context*/) {
  const Model model = Load(arguments.Text("model"));
  WriteFile("-", arguments.Has("--json") ? ToJson(model) : Report(model));
}

}  // namespace

Command InfoCommand() {
  using enum Option::Use;
  return {"info",
          "Describe a model: what was chosen, its error and its columns",
          "rbfnet info concrete.rbf",
          {{"model", "A model file", kRequired}, {"--json", "Print JSON", kFlag}},
          PrintInfo};
}

}  // namespace rbfnet::cli
