// What the cells of a column show of its format. 1.234 and 03/04/26 show nothing alone, but
// 1.234.567 or 13/04/26 elsewhere in their column does.
#pragma once

#include <array>
#include <bitset>

#include "rbfnet/table/table.h"

namespace rbfnet {

class FormatClues {
 public:
  FormatClues() = default;
  explicit FormatClues(const Column& column) { Add(column); }

  /// Takes in more of the column. What is already settled stays so.
  void Add(const Column& column);

  /// Whether some cell could mean two things, and neither `given` nor any other cell says which.
  bool LeaveDoubt(const TextFormat& given) const;

  bool ConfuseDayAndMonth() const;

  /// As far as the cells settle it, or else allow the `expected` one.
  TextFormat Format(const TextFormat& expected = {}) const;

 private:
  void AddNumber(std::string_view cell);
  void AddDate(std::string_view cell);
  std::optional<DateOrder> Order(std::optional<DateOrder> expected) const;

  int points_over_commas_ = 0;  // Among the cells that only one mark can read.
  bool doubtful_numbers_ = false;

  std::array<Index, 3> misfits_ = {};  // The dates that each DateOrder cannot read.
  std::bitset<100> first_numbers_;
  std::bitset<100> last_numbers_;
};

/// Text is read as training's was, unless its cells rule that out. But a file may have been saved
/// in another country, so it must settle its decimal mark, and day or month first, for itself.
Column InTrainedFormat(const Table& table, Column column, TextFormat trained);

}  // namespace rbfnet
