// Numbers as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>

namespace rbfnet {

/// Empty, NA, NaN, #N/A, ?, null and the like, in any letter case.
bool SpellsMissing(std::string_view cell);

/// Reads a cell whose decimal mark is `decimal`. Allows grouped thousands, a
/// currency sign, a percentage, and a negative number in brackets.
std::optional<double> ParseNumber(std::string_view cell, char decimal = '.');

/// Whether it is a number under either mark.
inline bool SpellsNumber(std::string_view cell) {
  return ParseNumber(cell, '.') || ParseNumber(cell, ',');
}

/// The decimal mark, if the cell is a number under just one of the two.
std::optional<char> DecimalMarkOf(std::string_view cell);

}  // namespace rbfnet
