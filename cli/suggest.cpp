#include "rbfnet/model/suggest.h"

#include "cli/tables.h"
#include "model/names.h"
#include "rbfnet/rbfnet.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

// From NAME=LOW:HIGH, or NAME=VALUE, with commas between several.
decltype(SuggestOptions::bounds) BoundsIn(const Arguments& arguments) {
  decltype(SuggestOptions::bounds) bounds;
  for (const auto& [name, range] : PairsIn(arguments, "--bounds", "NAME=LOW:HIGH")) {
    const std::size_t colon = range.find(':');
    const std::string what = "--bounds of " + Quoted(name);
    bounds[name] = {NumberIn(what, range.substr(0, colon)),
                    NumberIn(what, range.substr(colon + 1))};
  }
  return bounds;
}

void SuggestRuns(const Arguments& arguments, const Context& context) {
  const std::string output = arguments.Output();
  const Model model = LoadPredictor(arguments);
  FitOptions seeded;
  if (arguments.Has("--seed")) SetOption(seeded, "random_state", arguments.Text("--seed"));
  const SuggestOptions options{
      BoundsIn(arguments),
      static_cast<Index>(arguments.Number("--count", 1, kMostSuggestions).value_or(1)),
      kGoalNames.Parse("--goal", Lower(arguments.TextOr("--goal", "minimize"))),
      arguments.TextOr("--target", ""),
      arguments.Has("--seed") ? std::optional(seeded.seed) : std::nullopt};
  Table runs = Suggest(model, options, context);
  std::vector<std::string> ignored;
  for (const ColumnEncoding& column : model.encoder().columns()) {
    if (column.kind == ColumnKind::kIgnored) ignored.push_back(column.name);
  }
  WriteTable(arguments, context, runs.Without(ignored), output);
}

}  // namespace

Command SuggestCommand() {
  using enum Option::Use;
  return {"suggest",
          "Say where to run a simulator next",
          "rbfnet suggest runs.rbf --bounds speed=1:5 --bounds angle=0:90 -n 4 -o next.csv",
          {{"model", "A model file", kRequired},
           {"-o,--output", "The CSV or .parquet file to write (default: standard output)"},
           {"--bounds", "NAME=LOW:HIGH, or NAME=VALUE to fix it (default: its range in the runs)",
            kRepeated},
           {"-n,--count", "How many runs (default: 1)"},
           {"--goal", "minimize, maximize or explore (default: minimize)"},
           {"-t,--target", "Which target, if the model has several"},
           {"--seed", "One seed gives the same runs (default: that of the fit)"}},
          SuggestRuns};
}

}  // namespace rbfnet::cli
