#include "table/gather.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

// One table may see only numbers in a column where another sees text.
Column GatherText(std::span<const Table* const> tables, Index k, std::span<const RowRef> rows,
                  bool all_categories) {
  LevelIndex index;
  std::vector<Column> parts;
  std::vector<Vector> codes;
  ColumnKind kind = ColumnKind::kText;
  for (const Table* table : tables) {
    const Column& column = table->columns[k];
    if (column.kind == ColumnKind::kTime)
      Fail("column {} holds dates in some rows and text in others; give it one type",
           Quoted(column.name));
    if (column.kind == ColumnKind::kCategory) kind = column.kind;
    parts.push_back(column.has_levels() ? column : NumbersAsText(column, table->rows));
    codes.emplace_back(parts.back().levels.size(), -1);
    if (!(all_categories || column.ordered) || column.kind != ColumnKind::kCategory) continue;
    for (const std::string& level : column.levels) index.CodeOf(level);
  }
  Vector cells(rows.size(), kNaN);
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const Column& part = parts[rows[n].table];
    if (std::isnan(part[rows[n].row])) continue;
    const auto level = static_cast<Index>(part[rows[n].row]);
    double& code = codes[rows[n].table][level];
    if (code < 0) code = index.CodeOf(part.levels[level]);
    cells[n] = code;
  }
  Column text = Column::Numbers(parts.back().name, std::move(cells));
  text.kind = kind;
  text.levels = index.levels();
  text.ordered = std::ranges::any_of(parts, &Column::ordered);
  return text;
}

Column GatherNumbers(std::span<const Table* const> tables, Index k, std::span<const RowRef> rows) {
  Vector cells(rows.size());
  std::ranges::transform(rows, cells.begin(),
                         [&](RowRef ref) { return tables[ref.table]->columns[k][ref.row]; });
  Column numbers = Column::Numbers(tables[0]->columns[k].name, std::move(cells));
  for (const Table* table : tables) {
    if (table->columns[k].kind == ColumnKind::kTime) numbers.kind = ColumnKind::kTime;
  }
  return numbers;
}

}  // namespace

Table GatherTable(std::span<const Table* const> tables, std::span<const RowRef> rows,
                  bool all_categories) {
  const Table& last = *tables.back();
  for (const Table* table : tables) {
    if (!std::ranges::equal(table->columns, last.columns, {}, &Column::name, &Column::name))
      Fail("every part of the table must have the same columns");
  }
  std::vector<Index> lines(rows.size());
  std::ranges::transform(rows, lines.begin(),
                         [&](RowRef ref) { return tables[ref.table]->NumberOf(ref.row); });
  Table result{std::ssize(rows),
               {},
               last.named,
               false,
               last.spelling,
               last.source,
               std::make_shared<const std::vector<Index>>(std::move(lines))};
  for (Index k = 0; k < std::ssize(last.columns); ++k) {
    const bool text = std::ranges::any_of(
        tables, [&](const Table* table) { return !table->columns[k].levels.empty(); });
    result.columns.push_back(text ? GatherText(tables, k, rows, all_categories)
                                  : GatherNumbers(tables, k, rows));
    result.columns.back().format = last.columns[k].format;
  }
  return result;
}

Table CopyRows(const Table& table, Index first, Index count) {
  if (table.columns.empty() || count == table.rows) return table.Rows(first, count);
  std::vector<RowRef> rows;
  for (const Index row : Iota(count, first)) rows.push_back({0, row});
  return GatherTable(std::vector{&table}, rows, false);
}

}  // namespace rbfnet
