#include "table/interpret.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

// A set of categories seldom has more numbers than this among its levels.
constexpr Index kFewLevels = 10;

bool SpellsTime(std::string_view cell) {
  return ParseTime(cell, DateOrder::kDayFirst) || ParseTime(cell, DateOrder::kMonthFirst);
}

// Such as "12 kg".
bool SpellsQuantity(std::string_view cell) {
  const std::size_t unit = cell.find_last_of("0123456789") + 1;
  return unit > 0 && cell.size() - unit <= 8 && SpellsNumber(cell.substr(0, unit));
}

// Whether the column is made of cells that `spells` accepts, but for strays.
bool Mostly(const Column& column, std::span<const Index> counts, bool (*spells)(std::string_view),
            Index min_levels = 0) {
  constexpr Index kEnoughLevels = 2000;
  Index cells = 0;
  Index levels = 0;
  Index other_cells = 0;
  Index other_levels = 0;
  for (Index k = 0; k < std::ssize(counts) && levels + other_levels < kEnoughLevels; ++k) {
    if (counts[k] == 0 || SpellsMissing(column.levels[k])) continue;
    const bool accepted = spells(column.levels[k]);
    (accepted ? cells : other_cells) += counts[k];
    ++(accepted ? levels : other_levels);
  }
  if (levels < min_levels || cells < other_cells) return false;
  const bool rare = other_cells <= 1 || 50 * other_cells <= cells;
  return rare || (levels > kFewLevels && other_levels <= kFewLevels);
}

// The mark that most of the telling cells use.
std::optional<char> DecimalMarkIn(const Column& column) {
  constexpr int kDecisive = 50;
  int lead = 0;
  for (const std::string& level : column.levels) {
    if (const auto mark = DecimalMarkOf(level)) lead += *mark == '.' ? 1 : -1;
    if (std::abs(lead) == kDecisive) break;
  }
  if (lead == 0) return {};
  return lead > 0 ? '.' : ',';
}

char DecimalMarkFor(const Table& table, const Column& column) {
  if (table.spelling.decimal) return *table.spelling.decimal;
  if (const auto own = DecimalMarkIn(column)) return *own;
  const auto doubtful = [&](Index k) {
    const std::string& level = column.levels[k];
    return level.find_first_of(".,") != std::string::npos &&
           ParseNumber(level, '.') != ParseNumber(level, ',');
  };
  const Index row = FirstRowWith(column, table.rows, doubtful);
  if (row == table.rows) return '.';

  const bool points = table.spelling.saw_decimal_point;
  const bool commas = table.spelling.saw_decimal_comma;
  const std::string& cell = column.levels[static_cast<Index>(column[row])];
  if (points != commas) return points ? '.' : ',';
  if (!cell.contains(',') && !commas && !table.spelling.doubt_points) return '.';
  Fail(
      "{}: {} is ambiguous, since its mark may separate thousands or decimals; pass --decimal . or "
      "--decimal ,",
      table.Where(row, column), Quoted(cell));
}

DateOrder DateOrderFor(const Table& table, const Column& column) {
  if (table.spelling.date_order) return *table.spelling.date_order;
  if (const auto order = column.date_order ? column.date_order : DateOrderIn(column)) return *order;
  const Index row = FirstRowWith(column, table.rows, [&](Index k) {
    const std::string& level = column.levels[k];
    return DependsOnDateOrder(level) &&
           ParseTime(level, DateOrder::kDayFirst) != ParseTime(level, DateOrder::kMonthFirst);
  });
  if (row == table.rows) return DateOrder::kDayFirst;
  Fail(
      "{}: {} is ambiguous, since the day or the month may come first; pass --date-order dmy or "
      "--date-order mdy",
      table.Where(row, column), Quoted(column.levels[static_cast<Index>(column[row])]));
}

Column ParseLevels(const Table& table, const Column& column, ColumnKind kind) {
  const bool time = kind == ColumnKind::kTime;
  const char decimal = time ? '.' : DecimalMarkFor(table, column);
  const DateOrder order = time ? DateOrderFor(table, column) : DateOrder::kDayFirst;
  Vector values;
  for (const std::string& level : column.levels) {
    values.push_back((time ? ParseTime(level, order) : ParseNumber(level, decimal)).value_or(kNaN));
  }
  const Index row = FirstRowWith(column, table.rows, [&](Index k) {
    return std::isnan(values[k]) && !SpellsMissing(column.levels[k]);
  });
  if (row < table.rows) {
    Fail(
        "{}: {} is not a {}; correct or empty the cell, or, if the column holds categories, fit "
        "with "
        "--categorical (in Python, as a category dtype)",
        table.Where(row, column), Quoted(column.levels[static_cast<Index>(column[row])]),
        time ? "date" : "number");
  }
  return MapLevels(column, table.rows, values);
}

bool IsIdentifier(const Column& category, Index rows) {
  const std::vector<Index> counts = CountLevels(category, rows);
  const Index cells = std::reduce(counts.begin(), counts.end());
  return cells > kFewLevels && 10 * std::ssize(counts) >= 9 * cells;
}

Column InterpretInput(const Table& table, const Column& column) {
  const ColumnKind kind = InferKind(column, table.rows);
  if (kind == ColumnKind::kIgnored) return column;
  if (kind != ColumnKind::kCategory) return AsNumbers(table, column, kind);
  Column category = AsCategory(column, table.rows, LevelRole::kInput);
  if (column.kind == ColumnKind::kText && IsIdentifier(category, table.rows))
    category.kind = ColumnKind::kIgnored;
  return category;
}

}  // namespace

ColumnKind InferKind(const Column& column, Index rows) {
  if (column.kind != ColumnKind::kText) return column.kind;
  const std::vector<Index> counts = CountLevels(column, rows);
  if (Mostly(column, counts, SpellsNumber, 1)) return ColumnKind::kNumber;
  if (Mostly(column, counts, SpellsTime, 1)) return ColumnKind::kTime;
  if (Mostly(column, counts, SpellsQuantity, 2 * kFewLevels)) return ColumnKind::kNumber;
  return ColumnKind::kCategory;
}

std::optional<DateOrder> DateOrderIn(const Column& column) {
  for (const std::string& level : column.levels) {
    if (!DependsOnDateOrder(level)) continue;
    const bool day_first = ParseTime(level, DateOrder::kDayFirst).has_value();
    if (day_first != ParseTime(level, DateOrder::kMonthFirst).has_value())
      return day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  return {};
}

void NoteDecimalMarks(Table& table) {
  for (const Column& column : table.columns) {
    if (column.kind != ColumnKind::kText || InferKind(column, table.rows) != ColumnKind::kNumber)
      continue;
    const std::optional<char> mark = DecimalMarkIn(column);
    table.spelling.saw_decimal_point |= mark == '.';
    table.spelling.saw_decimal_comma |= mark == ',';
  }
}

Column AsNumbers(const Table& table, const Column& column, ColumnKind kind) {
  Column numbers = column.has_levels() ? ParseLevels(table, column, kind) : column;
  numbers.kind = kind;
  for (Index i = 0; i < table.rows; ++i) {
    if (std::isinf(numbers[i])) FailInfinite(table.Where(i, column));
  }
  return numbers;
}

void FailInfinite(std::string_view place) {
  Fail("{}: the value is infinite (inf); correct it or drop the row", place);
}

void RequireFull(const Table& table, const Column& column, std::string_view what) {
  for (Index i = 0; i < table.rows; ++i) {
    if (std::isnan(column[i]))
      Fail("{}: the {} is missing (empty or NaN); fill it in or drop the row",
           table.Where(i, column), what);
  }
}

Column AsFullNumbers(const Table& table, const Column& column, std::string_view what) {
  Column numbers = AsNumbers(table, column);
  RequireFull(table, numbers, what);
  return numbers;
}

Column LabelPositions(
    const Table& table, const Column& given, std::span<const std::string> labels,
    const std::function<void(const std::string& place, const std::string& label)>& unknown) {
  const Column column = given.kind == ColumnKind::kCategory
                            ? given
                            : AsCategory(given, table.rows, LevelRole::kLabel);
  RequireFull(table, column, "target");
  const Vector codes = MatchLevels(column, labels);
  for (Index k = 0; k < std::ssize(codes); ++k) {
    const Index row =
        codes[k] >= 0 ? table.rows
                      : FirstRowWith(column, table.rows, [&](Index level) { return level == k; });
    if (row < table.rows) unknown(table.Where(row, column), column.levels[k]);
  }
  return MapLevels(column, table.rows, codes);
}

Table InterpretInputs(const Context& context, const Table& table) {
  Table result = table;
  context.ParallelRanges(std::ssize(table.columns), 10 * table.rows, [&](Index first, Index count) {
    for (Index k = first; k < first + count; ++k)
      result.columns[k] = InterpretInput(table, table.columns[k]);
  });
  for (const Column& column : result.columns) {
    if (column.kind != ColumnKind::kIgnored) continue;
    context.Note(Format("left out column {}: it has nearly a value per row, like an identifier",
                        Quoted(column.name)));
  }
  return result;
}

}  // namespace rbfnet
