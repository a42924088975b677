#include "table/interpret.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "table/format_clues.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/parse_column.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

// A set of categories seldom has more numbers than this among its levels.
constexpr Index kFewLevels = 10;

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

// Whether many of its whole numbers differ only in digits that a double cannot hold.
bool HoldsLongCodes(const Column& column) {
  Vector values;
  for (const std::string& level : column.levels) {
    if (level.size() < 16) continue;
    if (const auto value = PlainNumber(level); value && IsLongInteger(level, *value))
      values.push_back(*value);
  }
  std::ranges::sort(values);
  return 10 * std::ranges::unique(values).size() > values.size();
}

bool SpellsDuration(std::string_view cell) { return ParseDuration(cell).has_value(); }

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
  if (Mostly(column, counts, SpellsNumber, 1))
    return HoldsLongCodes(column) ? ColumnKind::kCategory : ColumnKind::kNumber;
  if (Mostly(column, counts, SpellsDuration, 1)) return ColumnKind::kNumber;
  if (Mostly(column, counts, SpellsTime, 1)) return ColumnKind::kTime;
  if (Mostly(column, counts, SpellsQuantity, 2 * kFewLevels)) return ColumnKind::kNumber;
  return ColumnKind::kCategory;
}

void NoteDecimalMarks(Table& table) {
  for (const Column& column : table.columns) {
    if (column.kind != ColumnKind::kText || InferKind(column, table.rows) != ColumnKind::kNumber)
      continue;
    const std::optional<char> mark = FormatClues(column).Format().decimal;
    table.spelling.saw_decimal_point |= mark == '.';
    table.spelling.saw_decimal_comma |= mark == ',';
  }
}

Column AsNumbers(const Table& table, const Column& column, ColumnKind kind) {
  Column numbers = column.has_levels() ? ParseColumn(table, column, kind) : column;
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
