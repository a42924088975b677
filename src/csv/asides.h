// Tells a file's rows from its asides: titles, units, comments and totals.
//
// An aside gives itself away by a word where the rows have numbers, or by its number of fields.
// A total that has neither fault is known by its arithmetic.
#pragma once

#include "rbfnet/table/table.h"

namespace rbfnet {

using Fields = std::vector<std::string>;

/// What the rows of a file look like.
struct RowShape {
  std::vector<bool> numeric;  ///< For each field, whether it holds numbers or dates.

  /// From rows of one width, such as the first of a file.
  static RowShape Of(std::span<const Fields> rows, Index width);

  /// Of the numeric fields, how many hold a number or a date; and how many, a word.
  Index Values(const Fields& fields) const;
  Index Words(const Fields& fields) const;

  /// Whether nothing rules it out as a row.
  bool Fits(const Fields& fields) const {
    return fields.size() == numeric.size() && Words(fields) == 0;
  }

  /// Such as "mm, mm, g" below the header.
  bool IsUnits(const Fields& fields) const;

  /// Such as "# battery changed". Neither "#DIV/0!" nor a ticket's number makes one.
  bool IsComment(const Fields& fields) const;

  /// Such as "Source: the lab", or "Total" where a number belongs. Unless `keeps_rows`, a lone
  /// word is one even if it fits.
  bool IsFooter(const Fields& fields, bool keeps_rows) const;
};

/// Whether the last row sums those above it. The table may be only the `end_of_file`. A level of
/// one of the `categories` is never taken for the word "total".
bool EndsInTotals(const Table& table, bool end_of_file, const std::vector<bool>& categories);

}  // namespace rbfnet
