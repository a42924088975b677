#include "cli/command.h"

#include <filesystem>
#include <ranges>

#include "core/fail.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet::cli {

const std::vector<std::string>& Arguments::All(const std::string& key) const {
  static const std::vector<std::string> none;
  const auto found = values.find(key);
  return found == values.end() ? none : found->second;
}

std::optional<double> Arguments::Number(const std::string& key, double low, double high) const {
  if (!Has(key)) return {};
  const std::optional<double> number = ParseNumber(Text(key));
  if (!number || *number < low || *number > high)
    Fail<InvalidOption>("{} must be a number from {} to {}; got {}", key, low, high,
                        Quoted(Text(key)));
  return number;
}

double NumberIn(std::string_view what, std::string_view text) {
  const std::optional<double> number = ParseNumber(Trim(text));
  if (!number) Fail<InvalidOption>("{} must be numbers; got {}", what, Quoted(text));
  return *number;
}

Vector NumbersOf(const Arguments& arguments, const std::string& key) {
  Vector numbers;
  const std::string list = arguments.TextOr(key, "");
  for (const auto item : std::views::split(list, ','))
    numbers.push_back(NumberIn(key, std::string_view(item)));
  return numbers;
}

std::vector<std::pair<std::string, std::string>> PairsIn(const Arguments& arguments,
                                                         const std::string& key,
                                                         std::string_view form) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string_view value : arguments.All(key)) {
    for (std::size_t start = 0; start <= value.size();) {
      // A name may hold a comma, so one ends an item only if another "=" follows.
      const std::size_t equals = value.find('=', start);
      if (equals == std::string_view::npos)
        Fail<InvalidOption>("{} takes {}; got {}", key, form, Quoted(value));
      const std::size_t comma = value.find(',', equals);
      const std::size_t end =
          value.find('=', comma) == std::string_view::npos ? value.size() : comma;
      pairs.emplace_back(Trim(value.substr(start, equals - start)),
                         Trim(value.substr(equals + 1, end - equals - 1)));
      start = end + 1;
    }
  }
  return pairs;
}

std::string Arguments::Output(const std::string& option) const {
  namespace fs = std::filesystem;
  std::string output = TextOr(option, "-");
  const fs::path written = output == "-" ? "/dev/stdout" : output;
  std::error_code error;
  for (const char* key : {"model", "table", "--at", "--background"}) {
    if (Has(key) && fs::is_regular_file(written, error) &&
        fs::equivalent(Text(key) == "-" ? "/dev/stdin" : Text(key), written, error)) {
      Fail<InvalidOption>("the output would overwrite the input {}; choose another name",
                          Text(key));
    }
  }
  if (output == "-") return output;
  const fs::path folder = fs::absolute(output).parent_path();
  if (!fs::is_directory(folder, error))
    Fail<FileError>("cannot write {}: there is no folder {}", output, folder.string());
  return output;
}

}  // namespace rbfnet::cli
