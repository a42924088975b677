#include "core/format.h"

#include <array>
#include <charconv>
#include <cmath>

namespace rbfnet {

std::string FormatArguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string NumberText(double value) {
  const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  const auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> digits;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, style).ptr};
}

std::string Join(std::span<const std::string> parts, std::string_view between) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : between) += part;
  return text;
}

std::string Join(std::span<const double> numbers, std::string_view between) {
  std::string text;
  for (const double number : numbers)
    text.append(text.empty() ? "" : between) += NumberText(number);
  return text;
}

}  // namespace rbfnet
