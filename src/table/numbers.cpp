#include "table/numbers.h"

#include <charconv>
#include <string>

#include "core/numeric.h"
#include "table/text.h"

namespace rbfnet {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool DropPrefix(std::string_view& text, Spellings prefixes) {
  const auto* found =
      std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
  if (found != prefixes.end()) text.remove_prefix(found->size());
  return found != prefixes.end();
}

bool DropSuffix(std::string_view& text, Spellings suffixes) {
  const auto* found =
      std::ranges::find_if(suffixes, [&](auto suffix) { return text.ends_with(suffix); });
  if (found != suffixes.end()) text = Trim(text.substr(0, text.size() - found->size()));
  return found != suffixes.end();
}

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// The digits before the decimal mark. Groups hold three, or two in the Indian style.
std::optional<std::string> TakeWholePart(std::string_view& text, char decimal) {
  std::string whole(TakeDigits(text));
  const bool may_group = !whole.empty() && whole.size() <= 3 && whole[0] != '0';
  std::size_t last_group = 3;
  while (DropPrefix(
      text, {decimal == '.' ? "," : ".", " ", "'", "\u2019", "\u00A0", "\u202F", "\u2009"})) {
    const std::string_view group = TakeDigits(text);
    last_group = group.size();
    if (!may_group || (last_group != 3 && (last_group != 2 || decimal != '.'))) return {};
    whole += group;
  }
  if (last_group != 3) return {};
  return whole;
}

}  // namespace

bool SpellsMissing(std::string_view cell) {
  cell = Trim(cell);
  if (cell.size() > 4) return false;
  const Spellings spellings = {"",  "na",   "n/a",  "n.a.", "nan", "-nan", "#n/a", "#na",
                               "?", "null", "none", "<na>", "nat", "\\n",  "."};
  return std::ranges::count(spellings, Lower(cell)) > 0;
}

std::optional<double> PlainNumber(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (stop != text.end() || error != std::errc() || !std::isfinite(value)) return {};
  return value;
}

std::optional<double> ParseBoolean(std::string_view cell) {
  if (cell.size() > 5) return {};
  const std::string word = Lower(cell);
  if (word != "true" && word != "false") return {};
  return word == "true" ? 1 : 0;
}

std::optional<double> ParseNumber(std::string_view cell, char decimal) {
  const Spellings currencies = {"$", "€", "£", "¥", "₹"};
  const Spellings minuses = {"-", "\u2212"};
  cell = Trim(cell);
  bool negative = cell.ends_with(')') && DropPrefix(cell, {"("}) && DropSuffix(cell, {")"});
  negative = negative || DropPrefix(cell, minuses);
  if (DropPrefix(cell, currencies)) cell = Trim(cell);
  negative = negative || DropPrefix(cell, minuses);
  if (!negative) DropPrefix(cell, {"+"});
  DropSuffix(cell, currencies);
  const bool percent = DropSuffix(cell, {"%"});

  std::optional<std::string> plain = TakeWholePart(cell, decimal);
  if (!plain || cell.starts_with('-')) return {};
  if (DropPrefix(cell, {std::string_view(&decimal, 1)})) plain->push_back('.');
  plain->append(cell);
  // Shifting the exponent rounds once, so that 7.3% is exactly 0.073.
  if (percent) plain->append("e-2");
  double value = 0;
  const char* const end = plain->data() + plain->size();
  const auto [stop, error] = std::from_chars(plain->data(), end, value);
  if (stop != end || error == std::errc::invalid_argument || std::isnan(value)) return {};
  if (error == std::errc::result_out_of_range) value = plain->contains('-') ? 0 : kInfinity;
  return negative ? -value : value;
}

bool DependsOnDecimalMark(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return false;
  const std::optional<double> with_point = ParseNumber(cell, '.');
  const std::optional<double> with_comma = ParseNumber(cell, ',');
  return with_point && with_comma && with_point != with_comma;
}

std::optional<char> DecimalMarkOf(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos) return {};
  const bool point = ParseNumber(cell, '.').has_value();
  if (point == ParseNumber(cell, ',').has_value()) return {};
  return point ? '.' : ',';
}

}  // namespace rbfnet
