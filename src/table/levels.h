// The distinct texts of a column: collecting, tidying and matching them.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "rbfnet/table/table.h"

namespace rbfnet {

/// Numbers texts in the order in which they first appear.
class LevelIndex {
 public:
  /// NaN for empty text.
  double CodeOf(std::string_view text);
  std::vector<std::string> levels() const { return {levels_.begin(), levels_.end()}; }

 private:
  std::deque<std::string> levels_;  // Never moves the strings that the keys point to.
  std::unordered_map<std::string_view, Index> codes_;
};

/// How many cells hold each level.
std::vector<Index> CountLevels(const Column& column, Index rows);

/// The first row whose level satisfies `wanted`, which takes a level's position; or `rows`.
Index FirstRowWith(const Column& column, Index rows, const auto& wanted) {
  Index row = 0;
  while (row < rows && !(column[row] >= 0 && wanted(static_cast<Index>(column[row])))) ++row;
  return row;
}

/// A column of numbers, in which level k has become `values[k]`.
Column MapLevels(const Column& column, Index rows, std::span<const double> values);

/// Equal for the spellings of one level.
std::string LevelKey(std::string_view level);

/// A column of numbers as text, in the shortest digits that read back; of times, in ISO 8601.
Column NumbersAsText(const Column& column, Index rows);

enum class LevelRole { kInput, kLabel };

/// Any column as a category, with its levels sorted and spellings of one level
/// merged ("yes", "Yes ", "YES"; "1", "1.0"). In an input with no empty cells,
/// "NA" and its like are empty; labels keep them.
Column AsCategory(const Column& column, Index rows, LevelRole role);

/// For each level of `column`, its position in `known`: NaN if it spells an
/// empty cell, and -1 if it is not there.
Vector MatchLevels(const Column& column, std::span<const std::string> known);

}  // namespace rbfnet
