#include "csv/asides.h"

#include <ranges>

#include "core/numeric.h"
#include "table/format_clues.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/parse_column.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

bool SpellsValue(std::string_view cell) { return SpellsNumber(cell) || SpellsTime(cell); }

bool SpellsWord(std::string_view cell) {
  return !SpellsMissing(cell) && !SpellsValue(cell) && !ParseBoolean(cell) && !ParseDuration(cell);
}

bool SpellsTotal(std::string_view cell) {
  const std::initializer_list<std::string_view> words = {"total", "totals", "total:", "grandtotal",
                                                         "sum"};
  return std::ranges::contains(words, NameKey(cell));
}

Index CountNumeric(const RowShape& shape, const Fields& fields, bool (*spells)(std::string_view)) {
  Index count = 0;
  for (const auto& [numeric, field] : std::views::zip(shape.numeric, fields))
    count += numeric && spells(field) ? 1 : 0;
  return count;
}

// The last cell of a column, beside those above it. Cells that are no numbers count for nothing.
struct ColumnEnd {
  ColumnEnd(const Table& table, const Column& column, Index rows_above) {
    const TextFormat format = column.format.Or(FormatClues(column).Format());
    const char mark = format.decimal.value_or(DecimalMarkOfFile(table.spelling).value_or('.'));
    const auto number = [&](Index row) {
      if (!column.has_levels() || std::isnan(column[row])) return column[row];
      return ParseNumber(column.levels[static_cast<Index>(column[row])], mark).value_or(kNaN);
    };
    last = number(table.rows - 1);
    for (Index row = table.rows - 1 - rows_above; row < table.rows - 1 && !std::isnan(last);
         ++row) {
      if (const double value = number(row); !std::isnan(value)) {
        sum += value;
        largest = std::max(largest, std::abs(value));
      }
    }
  }

  bool telling() const { return !std::isnan(last) && largest > 0; }
  bool Exceeds(double factor) const { return telling() && std::abs(last) >= factor * largest; }

  double last = 0;
  double sum = 0;
  double largest = 0;
};

// The word must be new to its column: Total is also a brand.
bool EndsInTheWordTotal(const Table& table, const Column& column) {
  const double code = column[table.rows - 1];
  if (!column.has_levels() || !(code >= 0) || !SpellsTotal(column.levels[static_cast<Index>(code)]))
    return false;
  return FirstRowWith(column, table.rows, [&](Index k) { return k == code; }) == table.rows - 1;
}

}  // namespace

// Asides come first, so the later half of the rows is the surer guide.
RowShape RowShape::Of(std::span<const Fields> rows, Index width) {
  constexpr Index kMostRows = 20;
  rows = rows.last(std::min(kMostRows, CeilDiv(std::ssize(rows), 2)));
  RowShape shape{std::vector<bool>(width)};
  for (Index k = 0; k < width; ++k) {
    Index lead = 0;
    for (const Fields& row : rows) {
      if (lead < 3 && !SpellsMissing(row[k])) lead += SpellsValue(row[k]) ? 1 : -1;
    }
    shape.numeric[k] = lead > 0;
  }
  return shape;
}

Index RowShape::Values(const Fields& fields) const {
  return CountNumeric(*this, fields, SpellsValue);
}
Index RowShape::Words(const Fields& fields) const {
  return CountNumeric(*this, fields, SpellsWord);
}

bool RowShape::IsUnits(const Fields& fields) const {
  return std::ranges::none_of(fields, SpellsNumber) && Words(fields) >= 2;
}

bool RowShape::IsComment(const Fields& fields) const {
  const std::string& first = fields[0];
  if (!first.starts_with('#')) return false;
  if (fields.size() != numeric.size()) return Words(fields) > 0 || Values(fields) == 0;
  const bool spreadsheet_error =
      !first.contains(' ') &&
      (first.ends_with('!') || first.ends_with('?') || first.starts_with("###"));
  return numeric[0] ? SpellsWord(first) && !spreadsheet_error
                    : Words(fields) > 0 && Values(fields) == 0;
}

bool RowShape::IsFooter(const Fields& fields, bool keeps_rows) const {
  if (std::ranges::any_of(fields, SpellsTotal) && !Fits(fields)) return true;
  if (numeric.size() < 2 || !SpellsWord(fields[0]) || Values(fields) > 0) return false;
  const bool alone = std::ranges::all_of(fields | std::views::drop(1), &std::string::empty);
  return alone ? !keeps_rows || !Fits(fields)
               : fields.size() != numeric.size() && Words(fields) > 0;
}

bool EndsInTotals(const Table& table, bool end_of_file, const std::vector<bool>& categories) {
  constexpr Index kGlanceRows = 30;
  constexpr double kRounding = 0.005;
  constexpr double kFarBeyond = 3;  // A series that doubles also ends in about its sum.
  if (table.rows < 3) return false;
  bool labelled = false;
  for (const auto& [column, category] : std::views::zip(table.columns, categories))
    labelled = labelled || (!category && EndsInTheWordTotal(table, column));

  const auto stands_out = [&](Index rows_above) {
    return std::ranges::any_of(table.columns, [&](const Column& column) {
      return ColumnEnd(table, column, rows_above).Exceeds(labelled ? 1 : kFarBeyond);
    });
  };
  const Index above = table.rows - 1;
  if (!labelled && !(stands_out(std::min(above, kGlanceRows)) && stands_out(above))) return false;

  Index sums_over_others = 0;
  for (const Column& column : table.columns) {
    const ColumnEnd end(table, column, above);
    if (!end.telling()) continue;
    const bool sums = end_of_file ? std::abs(end.last) > std::abs(end.sum)
                                  : std::abs(end.last - end.sum) <= kRounding * std::abs(end.sum);
    if (labelled && (sums || end.Exceeds(1))) return true;
    sums_over_others += sums ? 1 : -1;
  }
  return sums_over_others > 0;
}

}  // namespace rbfnet
