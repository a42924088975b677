// Numbers as people and spreadsheets write them.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

namespace rbfnet {

/// Empty, NA, NaN, #N/A, ?, null and the like, in any letter case.
bool SpellsMissing(std::string_view cell);

/// A finite number as a program prints it, and nothing else.
std::optional<double> PlainNumber(std::string_view text);

/// True and false, in any letter case, as 1 and 0.
std::optional<double> ParseBoolean(std::string_view cell);

/// Whether `text` is a whole number, such as a 64-bit code, that its `value` may have rounded.
inline bool IsLongInteger(std::string_view text, double value) {
  return std::abs(value) >= 0x1p53 &&
         text.find_first_not_of("-0123456789") == std::string_view::npos;
}

/// Reads a cell whose decimal mark is `decimal`. Allows grouped thousands, a
/// currency sign, a percentage, and a negative number in brackets.
std::optional<double> ParseNumber(std::string_view cell, char decimal = '.');

/// Whether it is a number under either mark.
inline bool SpellsNumber(std::string_view cell) {
  return ParseNumber(cell, '.') || ParseNumber(cell, ',');
}

/// Whether it is a different number under each mark, as 1.234 is.
bool DependsOnDecimalMark(std::string_view cell);

/// The decimal mark, if the cell is a number under just one of the two.
std::optional<char> DecimalMarkOf(std::string_view cell);

}  // namespace rbfnet
