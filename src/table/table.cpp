#include "rbfnet/table/table.h"

#include <ranges>
#include <set>

#include "core/fail.h"
#include "core/suffixes.h"
#include "table/column_index.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {

Column Column::Numbers(std::string name, Vector values) {
  const auto owner = std::make_shared<const Vector>(std::move(values));
  return {.name = std::move(name), .cells = owner->data(), .owner = owner};
}

Column Column::Text(std::string name, std::span<const std::string> cells) {
  LevelIndex index;
  Vector codes;
  for (const std::string& cell : cells) codes.push_back(index.CodeOf(cell));
  Column column = Numbers(std::move(name), std::move(codes));
  column.kind = ColumnKind::kText;
  column.levels = index.levels();
  return column;
}

Table Table::Borrow(MatrixView matrix, std::string_view prefix) {
  Table table{.rows = matrix.rows(), .named = false};
  for (Index k = 0; k < matrix.cols(); ++k) {
    table.columns.push_back(
        {.name = Format("{}{}", prefix, k), .cells = matrix.data() + k, .stride = matrix.stride()});
  }
  return table;
}

std::vector<std::string> Table::Names() const {
  return columns | std::views::transform(&Column::name) | std::ranges::to<std::vector>();
}

std::optional<Index> Table::Find(std::string_view name) const {
  return ColumnIndex(*this).Find(name);
}

Index Table::Require(std::string_view name) const { return ColumnIndex(*this).Require(name); }

Table Table::Select(std::span<const std::string> names) const {
  ColumnIndex index(*this);
  Table result = *this;
  result.columns.clear();
  for (const std::string& name : names) result.columns.push_back(columns[index.Require(name)]);
  return result;
}

Table Table::Without(std::span<const std::string> names) const {
  ColumnIndex index(*this);
  std::set<std::string_view> unwanted;
  for (const std::string& name : names) unwanted.insert(columns[index.Require(name)].name);
  Table result = *this;
  std::erase_if(result.columns,
                [&](const Column& column) { return unwanted.contains(column.name); });
  return result;
}

Table Table::Rows(Index first, Index count) const {
  Table slice = *this;
  slice.rows = count;
  slice.first_row += first;
  for (Column& column : slice.columns) {
    column.cells =
        static_cast<const char*>(column.cells) + first * column.stride * (column.single ? 4 : 8);
  }
  return slice;
}

std::string Table::Where(Index row, const Column& column) const {
  const bool has_lines = !source.empty() && TableFormatOf(source) != TableFormat::kParquet;
  return Format("{}{}{} {}, column {}", source, source.empty() ? "" : ", ",
                has_lines ? "line" : "row", NumberOf(row), Quoted(column.name));
}

void ForEachSlice(const Context& context, const Table& table, Index width,
                  const std::function<void(const Table&)>& visit) {
  Index size =
      1 + static_cast<Index>(std::min(2e6, context.memory() / 200)) / std::max<Index>(width, 1);
  // Each slice carries all the levels.
  for (const Column& column : table.columns) size = std::max(size, std::ssize(column.levels));
  if (table.rows <= size) {
    visit(table);
    return;
  }
  for (Index first = 0; first < table.rows; first += size) {
    const Index count = std::min(size, table.rows - first);
    const Context::Part part(context, static_cast<double>(first) / table.rows,
                             static_cast<double>(first + count) / table.rows);
    visit(table.Rows(first, count));
  }
}

}  // namespace rbfnet
