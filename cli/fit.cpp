#include "cli/overview.h"
#include "cli/tables.h"
#include "cli/terminal.h"
#include "core/fail.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "rbfnet/rbfnet.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

FitOptions OptionsFrom(const Arguments& arguments) {
  FitOptions options;
  for (const OptionInfo& option : DescribeOptions({})) {
    try {
      if (arguments.Has(option.flag)) SetOption(options, option.name, arguments.Text(option.flag));
      CheckOptions(options);
    } catch (const InvalidOption& error) {
      Fail<InvalidOption>("{}: {}", option.flag, error.what());
    }
  }
  return options;
}

Trends TrendsFrom(const Arguments& arguments, const Table& table) {
  Trends trends;
  for (const auto& [flag, trend] : {std::pair("--increasing", 1), std::pair("--decreasing", -1)}) {
    for (const std::string& name : NamesIn(arguments, flag, &table)) {
      if (trends.by_name.try_emplace(name, trend).first->second != trend)
        Fail<InvalidOption>("{} cannot be both --increasing and --decreasing", Quoted(name));
    }
  }
  return trends;
}

// A table for each target, of the columns that --gradient names, under their inputs' names.
std::vector<Table> GradientsOf(const Table& table, const Arguments& arguments) {
  if (!arguments.Has("--gradient")) return {};
  const Table targets = table.Select(NamesIn(arguments, "--target", &table));
  std::vector gradients(targets.columns.size(), table.Select({}));
  for (auto [input, column] : PairsIn(arguments, "--gradient", "INPUT=COLUMN")) {
    Index target = 0;
    if (gradients.size() > 1) {
      const std::size_t colon = input.find(':');
      if (colon == std::string::npos)
        Fail<InvalidOption>("with several targets, --gradient takes TARGET:INPUT=COLUMN");
      target = targets.Require(input.substr(0, colon));
      input.erase(0, colon + 1);
    }
    Column slopes = AsNumbers(table, table.columns[table.Require(column)]);
    slopes.name = table.columns[table.Require(input)].name;
    gradients[target].columns.push_back(std::move(slopes));
  }
  return gradients;
}

Table InputsOf(const Table& table, const Arguments& arguments) {
  std::vector<std::string> others = NamesIn(arguments, "--target", &table);
  others.append_range(arguments.All("--weight"));
  others.append_range(arguments.All("--groups"));
  for (const auto& [input, column] : PairsIn(arguments, "--gradient", "INPUT=COLUMN"))
    others.push_back(column);
  Table inputs = table.Without(others);
  if (arguments.Has("--inputs")) {
    const std::vector<std::string> names = NamesIn(arguments, "--inputs", &table);
    for (const Column& column : table.Select(names).columns) {
      if (std::ranges::count(inputs.columns, column.name, &Column::name) == 0) {
        Fail<InvalidOption>("--inputs names {}, which is a target, the weight or the groups",
                            Quoted(column.name));
      }
    }
    inputs = inputs.Select(names);
  }
  for (const Column& ignored : table.Select(NamesIn(arguments, "--ignore", &table)).columns) {
    std::erase_if(inputs.columns,
                  [&](const Column& column) { return column.name == ignored.name; });
  }
  for (const std::string& name : NamesIn(arguments, "--categorical", &table)) {
    Column& column = inputs.columns[inputs.Require(name)];
    column = AsCategory(column, table.rows, LevelRole::kLabel);
  }
  return inputs;
}

void FitTable(const Arguments& arguments, const Context& context) {
  if (!arguments.Has("--target"))
    Fail<InvalidOption>("--target is required: name the column to predict");
  FitOptions options = OptionsFrom(arguments);
  const std::string output = arguments.Output();
  RequireModelName(output);
  CsvOptions reading = ReadingOptions(arguments);
  reading.expected = NamesIn(arguments, "--target");
  reading.verbatim = NamesIn(arguments, "--categorical");
  reading.verbatim.append_range(arguments.All("--groups"));
  if (options.task == Task::kClassification) reading.verbatim.append_range(reading.expected);
  if (!options.task) reading.verbatim_if_binary = reading.expected;
  const TableFile file = OpenTable(arguments, context, "table", reading);
  Vector weights;
  const auto batch_of = [&](const Table& table) {
    weights = WeightsOf(table, arguments);
    return Batch{InputsOf(table, arguments),
                 table.Select(NamesIn(arguments, "--target", &table)),
                 weights,
                 table.Select(arguments.All("--groups")),
                 0,
                 GradientsOf(table, arguments)};
  };
  const Batches batches = [&](const auto& visit) {
    file.blocks([&](const Table& table) { visit(batch_of(table)); });
  };
  const std::optional<Table>& whole = file.whole;
  options.monotonic = TrendsFrom(arguments, whole.value_or(Table()));
  const FitResult fit =
      whole ? Fit(batch_of(*whole), options, context) : Fit(batches, options, context);
  Save(fit.model, output);
  ClearProgress();
  if (!IsStandardOutput(output))
    WriteFile("-", Overview(fit.model) + Format("Time:           {:.2f} s\n", fit.seconds));
}

}  // namespace

Command FitCommand() {
  using enum Option::Use;
  std::vector<Option> options = {
      {"table", "The training table: CSV, .csv.gz, .parquet or .xlsx; - is standard input",
       kRequired},
      {"-t,--target", "The column to predict; several for a regression with many outputs",
       kRepeated},
      {"-o,--output", "The model file to write", kRequired},
      {"--inputs", "Learn from these columns only", kRepeated},
      {"--ignore", "Leave these columns out", kRepeated},
      {"--categorical", "Treat these columns as categories, whatever they hold", kRepeated},
      {"--gradient", "INPUT=COLUMN: the column holds the target's derivative by that input",
       kRepeated},
      WeightOption(),
      GroupsOption()};
  for (const OptionInfo& option : DescribeOptions({})) {
    if (option.flag.empty()) continue;
    const bool is_switch =
        option.value == "true" || option.name == "normalize" || option.name == "refine";
    options.push_back({option.flag, Format("{} (default: {})", option.help, option.value),
                       is_switch ? kSwitch : kValue, "The model"});
  }
  options.push_back(
      {"--increasing", "Columns with which the answer may only rise", kRepeated, "The model"});
  options.push_back(
      {"--decreasing", "Columns with which the answer may only fall", kRepeated, "The model"});
  return {"fit", "Fit a model to a table",
          "rbfnet fit concrete.csv --target compressive_strength -o concrete.rbf",
          WithReadingOptions(std::move(options)), FitTable};
}

}  // namespace rbfnet::cli
