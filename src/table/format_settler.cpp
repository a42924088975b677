#include "table/format_settler.h"

#include <cmath>
#include <ranges>

#include "core/fail.h"
#include "table/text.h"

namespace rbfnet {

void FormatSettler::Settle(Table& block) {
  const auto in_doubt = [&] {
    return std::ranges::any_of(block.columns, [&](const Column& column) {
      return clues_[column.name].LeaveDoubt(column.format);
    });
  };
  if (!file_spelling_) AddClues(block);
  if (!file_spelling_ && in_doubt()) {
    scan_([&](const Table& other, bool last) {
      context_.Progress("reading formats", 1);
      AddClues(other);
      if (last) file_spelling_ = other.spelling;
      return in_doubt();
    });
  }
  block.spelling = file_spelling_.value_or(block.spelling);
  for (Column& column : block.columns) {
    column.format = column.format.Or(clues_[column.name].Format());
    RequireOneDecimalMark(block, column);
  }
}

void FormatSettler::AddClues(const Table& block) {
  for (const Column& column : block.columns) clues_[column.name].Add(column);
}

// Rows that were read with decimal points have been used, and cannot be taken back.
void FormatSettler::RequireOneDecimalMark(const Table& block, const Column& column) {
  if (column.kind == ColumnKind::kNumber && !read_with_points_.contains(column.name)) {
    const auto is_fraction = [&](Index row) {
      return std::abs(column[row] - std::rint(column[row])) > 0;
    };
    if (std::ranges::any_of(std::views::iota(Index{0}, block.rows), is_fraction))
      read_with_points_.insert(column.name);
  }
  if (!column.has_levels() || column.format.decimal != ',' ||
      !read_with_points_.contains(column.name))
    return;
  Fail(
      "{}: column {} has both decimal points and cells that only a decimal comma explains; pass "
      "--decimal , if points group its thousands, or else correct those cells",
      block.source, Quoted(column.name));
}

}  // namespace rbfnet
