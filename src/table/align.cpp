// Matches a table's columns, levels and formats to those that an input map was learned on.
#include <ranges>

#include "core/fail.h"
#include "core/numeric.h"
#include "rbfnet/table/input_map.h"
#include "table/column_index.h"
#include "table/format_clues.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

Column AlignCategory(const Table& table, const Column& column, const ColumnEncoding& encoding,
                     UnseenLevels& unseen) {
  constexpr std::size_t kMostListed = 10'000;
  const Column text =
      column.has_levels() ? column : AsCategory(column, table.rows, LevelRole::kLabel);
  const Vector codes = MatchLevels(text, encoding.levels);
  const std::vector<Index> counts = CountLevels(text, table.rows);

  for (Index k = 0; k < std::ssize(codes); ++k) {
    if (codes[k] != -1 || counts[k] == 0) continue;
    UnseenLevels::Found& found = unseen.by_column[encoding.name];
    found.rows += counts[k];
    if (found.levels.size() < kMostListed) found.levels.insert(text.levels[k]);
  }
  return MapLevels(text, table.rows, codes);
}

// A number where a date belongs, such as 20240131 or a spreadsheet's serial, counts from an unknown
// day.
void RequireSameKind(const Table& table, const Column& column, const ColumnEncoding& encoding) {
  if (column.has_levels() || column.kind == encoding.kind || !table.named) return;
  for (Index i = 0; i < table.rows; ++i) {
    if (std::isnan(column[i])) continue;
    Fail("{}: the model was fitted on {} here", table.Where(i, column),
         encoding.kind == ColumnKind::kTime ? "dates, such as 2024-01-31, not numbers,"
                                            : "numbers, not dates,");
  }
}

Column AlignNumbers(const Table& table, const Column& column, const ColumnEncoding& encoding) {
  RequireSameKind(table, column, encoding);
  if (!column.has_levels()) return column;
  return AsNumbers(table, InTrainedFormat(table, column, encoding.format), encoding.kind);
}

// Where the table has each of the model's columns. One that the model ignores need not be there.
std::vector<Index> PositionsOf(std::span<const ColumnEncoding> columns, bool named,
                               const Table& table) {
  ColumnIndex index(table);
  const auto found = [&](const ColumnEncoding& column) {
    return index.Find(column.name).has_value();
  };
  std::vector<Index> positions = Iota(std::ssize(columns));
  if (!table.named || !named) {
    if (table.columns.size() == columns.size()) return positions;
    if (table.source.empty() || !std::ranges::all_of(columns, found)) {
      Fail(
          "the table has {} columns, but the model takes {}; without names, columns are matched by "
          "position",
          table.columns.size(), columns.size());
    }
  }
  std::vector<const ColumnEncoding*> takers(table.columns.size());
  for (auto&& [column, position] : std::views::zip(columns, positions)) {
    if (column.kind == ColumnKind::kIgnored) continue;
    if (position >= std::ssize(table.columns) || table.columns[position].name != column.name)
      position = index.Require(column.name);
    if (const ColumnEncoding* other = std::exchange(takers[position], &column)) {
      Fail("the model takes both {} and {}, but the table has only {}; add the other column",
           Quoted(other->name), Quoted(column.name), Quoted(table.columns[position].name));
    }
  }
  return positions;
}

}  // namespace

void UnseenLevels::Report(const Context& context) const {
  for (const auto& [name, found] : by_column) {
    context.Note(
        Format("column {}: {} of {} rows have an unseen or rare category, taken as none of "
               "the known ones: {}",
               Quoted(name), found.rows, rows,
               QuotedList(std::vector(found.levels.begin(), found.levels.end()))));
  }
}

Table InputMap::Align(const Context& context, const Table& table) const {
  UnseenLevels unseen;
  Table aligned = Align(table, unseen);
  unseen.Report(context);
  return aligned;
}

Table InputMap::Align(const Table& table, UnseenLevels& unseen) const {
  unseen.rows += table.rows;
  if (table.raw && table.columns.size() == columns_.size()) return table;
  const std::vector<Index> positions = PositionsOf(columns_, named_, table);
  Table aligned = table;
  aligned.raw = true;
  aligned.columns.clear();
  for (const auto& [encoding, position] : std::views::zip(columns_, positions)) {
    if (encoding.kind == ColumnKind::kIgnored) {
      aligned.columns.push_back({.name = encoding.name, .cells = &kNaN, .stride = 0});
    } else if (encoding.numeric()) {
      aligned.columns.push_back(AlignNumbers(table, table.columns[position], encoding));
    } else {
      aligned.columns.push_back(AlignCategory(table, table.columns[position], encoding, unseen));
    }
  }
  return aligned;
}

}  // namespace rbfnet
