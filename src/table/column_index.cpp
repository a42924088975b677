#include "table/column_index.h"

#include <ranges>

#include "core/fail.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {

std::optional<Index> ColumnIndex::Find(std::string_view name) {
  const std::vector<Column>& columns = table_.columns;
  if (by_name_.empty()) {
    for (const auto& [k, column] : std::views::enumerate(columns)) by_name_.emplace(column.name, k);
  }
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
  if (by_key_.empty()) {
    for (const auto& [k, column] : std::views::enumerate(columns))
      by_key_[NameKey(column.name)].push_back(k);
  }
  const std::vector<Index>& alike = by_key_[NameKey(name)];
  if (alike.size() > 1) {
    Fail("{} could be column {} or column {}; rename one of them", Quoted(name),
         Quoted(columns[alike[0]].name), Quoted(columns[alike[1]].name));
  }
  return alike.empty() ? std::nullopt : std::optional(alike[0]);
}

Index ColumnIndex::Require(std::string_view name) {
  if (const auto found = Find(name)) return *found;
  Fail("{} has no column {}; its columns are {}",
       table_.source.empty() ? "the table" : table_.source, Quoted(name),
       QuotedList(table_.Names()));
}

Index NumberNamedBy(std::string_view option, const InputMap& map, const std::string& name) {
  Table names;
  for (const ColumnEncoding& column : map.columns()) names.columns.push_back({.name = column.name});
  const Index position = names.Find(name).value_or(std::lround(PlainNumber(name).value_or(-1)));
  if (position < 0 || position >= std::ssize(names.columns))
    Fail<InvalidOption>("{} names {}, but the inputs are {}", option, Quoted(name),
                        QuotedList(names.Names()));
  if (!map.columns()[position].numeric())
    Fail<InvalidOption>("{} names {}, which holds categories and not numbers", option,
                        Quoted(map.columns()[position].name));
  return position;
}

}  // namespace rbfnet
