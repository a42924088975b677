
#include <cmath>

#include "cli/tables.h"
#include "cli/terminal.h"
#include "core/format.h"
#include "core/output_file.h"
#include "rbfnet/rbfnet.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

std::string Percent(double share) {
  return std::isnan(share) ? "-" : Format("{:.2f}%", 100 * share);
}

std::string Report(const Score& score) {
  std::string text = Format("Rows: {}\n", score.rows);
  for (const auto& [name, rmse, worst, r2] : score.targets) {
    text += Format("{}: RMSE {:.6g}, worst error {:.6g}, R² {}\n", Printable(name), rmse, worst,
                   std::isfinite(r2) ? Format("{:.6f}", r2) : "undefined");
  }
  if (score.classes.empty()) return text;
  text += Format("Accuracy: {}\nLog loss: {:.4g}\n\n{:>8} {:>8} {:>10}  class\n",
                 Percent(score.accuracy), score.log_loss, "rows", "recall", "precision");
  for (const auto& [label, rows, recall, precision] : score.classes) {
    text += Format("{:>8} {:>8} {:>10}  {}\n", rows, Percent(recall), Percent(precision),
                   Printable(label));
  }
  return text;
}

void ScoreTable(const Arguments& arguments, const Context& context) {
  const Model model = LoadPredictor(arguments);
  const Score score = Evaluate(
      model, OpenTable(arguments, context, "table", ReadingOptions(arguments, model)).blocks,
      context);
  ClearProgress();
  WriteFile("-", arguments.Has("--json") ? ToJson(score) : Report(score));
}

}  // namespace

Command ScoreCommand() {
  using enum Option::Use;
  return {"score", "Measure a model on rows whose answers are known",
          "rbfnet score concrete.rbf test.csv",
          WithReadingOptions({{"model", "A model file", kRequired},
                              {"table", "Rows with inputs and targets", kRequired},
                              {"--json", "Print JSON", kFlag}}),
          ScoreTable};
}

}  // namespace rbfnet::cli
