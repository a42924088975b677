// Columns as the user gave them: numbers, times or text.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rbfnet/core/context.h"

namespace rbfnet {

inline constexpr Index kMaxColumns = 100'000;

enum class ColumnKind {
  kNumber,
  kTime,      ///< Days since 1970-01-01, in UTC.
  kCategory,  ///< Each cell is a position in `levels`.
  kText,      ///< Stored like a category, but may turn out to spell numbers or times.
  kIgnored,
};

enum class DateOrder { kDayFirst, kMonthFirst, kYearFirst };

/// How to read text that could mean two things, such as 1.234 or 03/04/26. What is unset is
/// inferred from the cells, and is an error if they do not settle it.
struct TextFormat {
  std::optional<char> decimal = {};
  std::optional<DateOrder> date_order = {};
  std::optional<int> last_year = {};  ///< The latest that a year of two digits can mean.

  /// With what is unset here taken from `other`.
  [[nodiscard]] TextFormat Or(const TextFormat& other) const {
    return {decimal ? decimal : other.decimal, date_order ? date_order : other.date_order,
            last_year ? last_year : other.last_year};
  }
};

/// Every cell is a number, and NaN is an empty cell. Copies share the cells.
struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::kNumber;
  std::vector<std::string> levels = {};

  const void* cells = nullptr;
  Index stride = 1;                        ///< In elements.
  bool single = false;                     ///< Whether they are floats, not doubles.
  std::shared_ptr<const void> owner = {};  ///< Null if the cells are borrowed.
  TextFormat format = {};  ///< As far as an option, or the rest of its file, has settled it.
  bool ordered = false;    ///< Whether the order of the levels means something, and must be kept.

  static Column Numbers(std::string name, Vector values);
  static Column Text(std::string name, std::span<const std::string> cells);

  double operator[](Index row) const {
    return single ? static_cast<const float*>(cells)[row * stride]
                  : static_cast<const double*>(cells)[row * stride];
  }
  bool has_levels() const { return kind == ColumnKind::kCategory || kind == ColumnKind::kText; }
};

/// What a file as a whole says of its decimal mark, for a column whose own cells do not say.
struct Spelling {
  bool saw_decimal_point = false;
  bool saw_decimal_comma = false;
  bool doubt_points = false;  ///< Whether 1.234 may mean 1234, as in a file with semicolons.
};

struct Table {
  Index rows = 0;
  std::vector<Column> columns = {};
  bool named = true;  ///< If not, columns are matched by position.
  bool raw = false;   ///< Whether the cells are those of raw rows already; see input_map.h.
  Spelling spelling = {};
  std::string source = {};                               ///< A file's name, for messages.
  std::shared_ptr<const std::vector<Index>> lines = {};  ///< The line of each row in that file.
  Index first_row = 0;  ///< Of a slice, in the table that it came from.

  /// Borrows the columns of `matrix`, as x0, x1 and so on.
  static Table Borrow(MatrixView matrix, std::string_view prefix = "x");

  std::vector<std::string> Names() const;

  /// Matches the exact name, or else one that differs in letter case and spacing.
  std::optional<Index> Find(std::string_view name) const;

  /// @throws InvalidData, with the names that do exist.
  Index Require(std::string_view name) const;

  [[nodiscard]] Table Select(std::span<const std::string> names) const;
  [[nodiscard]] Table Without(std::span<const std::string> names) const;

  /// These rows, sharing the cells.
  [[nodiscard]] Table Rows(Index first, Index count) const;

  /// The number by which messages name a row: its line, or else its position.
  Index NumberOf(Index row) const { return lines ? (*lines)[first_row + row] : first_row + row; }

  /// Such as "data.csv, line 7, column 'age'" or "row 5, column 'age'".
  std::string Where(Index row, const Column& column) const;
};

/// A table too large to hold: each call shows all its rows to `visit`, a block at a time.
using Blocks = std::function<void(const std::function<void(const Table&)>& visit)>;

/// Visits slices small enough that `width` numbers for each row take little memory; at least one.
void ForEachSlice(const Context& context, const Table& table, Index width,
                  const std::function<void(const Table&)>& visit);

}  // namespace rbfnet
