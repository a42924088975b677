// A subcommand as data, so that only main.cpp needs the parser.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/main.h"
#include "rbfnet/core/context.h"

namespace rbfnet::cli {

struct Option {
  enum class Use {
    kValue,     ///< --name VALUE
    kRequired,  ///< The same, or a positional argument.
    kRepeated,  ///< May be given many times.
    kFlag,      ///< Takes no value.
    kOptional,  ///< --name, which gives "true", or --name VALUE
    kSwitch,    ///< --name, --no-name or --name VALUE
  };
  std::string names;  ///< Such as "-o,--output". The last one is its key in Arguments.
  std::string help;
  Use use = Use::kValue;
  std::string group = "Options";
};

class Arguments {
 public:
  bool Has(const std::string& key) const { return !All(key).empty(); }
  const std::vector<std::string>& All(const std::string& key) const;
  const std::string& Text(const std::string& key) const { return All(key).back(); }
  std::string TextOr(const std::string& key, const std::string& fallback) const {
    return Has(key) ? Text(key) : fallback;
  }

  /// @throws InvalidOption unless it is a number from `low` to `high`.
  std::optional<double> Number(const std::string& key, double low, double high) const;

  /// Where to write: the value of this option, or else standard output.
  /// @throws InvalidOption if that is one of the inputs, or its folder is missing.
  std::string Output(const std::string& option = "--output") const;

  std::map<std::string, std::vector<std::string>> values;
  Extensions extensions;
};

/// @throws InvalidOption, which says `what` it is, unless the text is a number.
double NumberIn(std::string_view what, std::string_view text);

/// The numbers of an option, which have commas between them.
Vector NumbersOf(const Arguments& arguments, const std::string& key);

/// The NAME=VALUE items of an option, which may have commas between them. `form` shows one.
std::vector<std::pair<std::string, std::string>> PairsIn(const Arguments& arguments,
                                                         const std::string& key,
                                                         std::string_view form);

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  void (*run)(const Arguments&, const Context&);
};

Command FitCommand();
Command PredictCommand();
Command SuggestCommand();
Command ScoreCommand();
Command InfoCommand();
Command RulesCommand();
Command ExplainCommand();
Command SimplifyCommand();
Command ReportCommand();
Command PlotCommand();
Command ExportCommand();
Command InterpolateCommand();

}  // namespace rbfnet::cli
