#include "cli/main.h"

#include <CLI/CLI.hpp>

#include "cli/command.h"
#include "cli/terminal.h"
#include "core/fail.h"
#include "kernels/kernels.h"
#include "linalg/routines.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;
constexpr int kInterrupted = 130;
constexpr double kLeastMemory = 20e6;

std::string Version() {
  return Format("rbfnet {}\nSIMD: {}\nBLAS: {}", RBFNET_VERSION,
                kernels::SupportedTargets().front().name, linalg::BlasName());
}

void Declare(CLI::App& app, const Option& option, Arguments& arguments) {
  using enum Option::Use;
  const std::string key = option.names.substr(option.names.rfind(',') + 1);
  std::vector<std::string>& values = arguments.values[key];
  const auto adds = [&](const char* value) {
    return [&values, value] { values.emplace_back(value); };
  };
  if (option.use == kFlag) {
    app.add_flag_callback(option.names, adds("true"), option.help)->group(option.group);
    return;
  }
  const auto store = [&](const CLI::results_t& results) {
    for (const std::string& result : results)
      values.push_back(
          result.empty() && (option.use == kSwitch || option.use == kOptional) ? "true" : result);
    return true;
  };
  CLI::Option* added = app.add_option(option.names, store, option.help)
                           ->group(option.group)
                           ->type_name(key.starts_with('-') ? "VALUE" : "FILE");
  added->required(option.use == kRequired);
  if (option.use == kRepeated) added->take_all();
  if (option.use == kSwitch || option.use == kOptional) added->expected(0, 1);
  if (option.use != kSwitch) return;
  app.add_flag_callback("--no-" + key.substr(2), adds("false"), "The same as " + key + " false")
      ->group(option.group);
}

// A switch takes the next word only if that is one of its values, so that a file's name may follow
// it.
void CloseSwitches(const Command& command, std::vector<std::string>& words) {
  const std::set<std::string> values = {"true", "false", "yes", "no", "auto", "none"};
  for (std::size_t n = 0; n + 1 < words.size(); ++n) {
    const auto option = std::ranges::find(command.options, words[n], &Option::names);
    if (option != command.options.end() && option->use == Option::Use::kSwitch &&
        !values.contains(Lower(words[n + 1])))
      words[n] += "=true";
  }
}

void DeclareMemory(CLI::App& app, double& memory) {
  std::map<std::string, double> units;
  for (const auto& [prefix, power] :
       std::map<std::string, int>{{"k", 1}, {"m", 2}, {"g", 3}, {"t", 4}}) {
    units[prefix] = units[prefix + "b"] = std::pow(1000, power);
    units[prefix + "ib"] = std::pow(1024, power);
  }
  const CLI::Validator enough(
      [](const std::string& bytes) {
        return std::stod(bytes) < kLeastMemory ? "give at least 20M, such as 500M or 4G" : "";
      },
      "");
  app.add_option(
         "--memory", memory,
         "The memory to work in, such as 500M or 4G (default: three quarters of what is allowed)")
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->check(enough)
      ->type_name("SIZE");
}

int Run(std::vector<std::string> words, const Extensions& extensions) {
  std::vector<Command> commands = {FitCommand(),     PredictCommand(),  SuggestCommand(),
                                   ScoreCommand(),   InfoCommand(),     RulesCommand(),
                                   ExplainCommand(), SimplifyCommand(), ReportCommand(),
                                   PlotCommand(),    ExportCommand(),   InterpolateCommand()};
  CLI::App app("Small, smooth, accurate models from tables: radial basis function networks.",
               "rbfnet");
  app.set_version_flag("--version", Version, "Print the version, instruction set and BLAS");
  app.footer("Start with: rbfnet fit train.csv --target COLUMN -o model.rbf");
  app.require_subcommand(0, 1);
  Arguments arguments{{}, extensions};
  double memory = 0;
  for (Command& command : commands) {
    command.options.push_back(
        {"-j,--jobs,--threads", "Threads to use (default: all that the process is allowed)"});
    CLI::App* parser =
        app.add_subcommand(command.name, command.summary)->footer("Example: " + command.example);
    for (const Option& option : command.options) Declare(*parser, option, arguments);
    DeclareMemory(*parser, memory);
    CloseSwitches(command, words);
  }
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    command.run(
        arguments,
        Context(TerminalOptions(
            static_cast<int>(arguments.Number("--threads", -1024, 1024).value_or(0)), memory)));
    ClearProgress();
    return 0;
  }
  Say(app.help());
  return kBadUsage;
}

}  // namespace

int Main(std::vector<std::string> arguments, const Extensions& extensions) {
  const auto report = [](std::string_view message, int status) {
    Say(Format("rbfnet: {}", message));
    return status;
  };
  try {
    return Run(std::move(arguments), extensions);
  } catch (const Interrupted&) {
    return report("interrupted", kInterrupted);
  } catch (const InvalidOption& error) {
    return report(error.what(), kBadUsage);
  } catch (const std::bad_alloc&) {
    return report("out of memory; use fewer rows or units", kFailure);
  } catch (const std::exception& error) {
    return report(error.what(), kFailure);
  }
}

}  // namespace rbfnet::cli
