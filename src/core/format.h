// Turning values into text.
#pragma once

#include <format>
#include <span>
#include <string>

namespace rbfnet {

std::string FormatArguments(std::string_view pattern, std::format_args arguments);

/// std::format, with its machinery compiled once. Inline, it adds three seconds to each file.
template <class... Args>
std::string Format(std::format_string<Args...> pattern, Args&&... args) {
  return FormatArguments(pattern.get(), std::make_format_args(args...));
}

/// The shortest digits that read back as the same number, with an exponent only where Python
/// would use one. Plain "{}" would write the label 100000 as 1e+05.
std::string NumberText(double value);

std::string Join(std::span<const std::string> parts, std::string_view between);
std::string Join(std::span<const double> numbers, std::string_view between);

}  // namespace rbfnet
