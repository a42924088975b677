// Finding many columns by name, each in constant time.
#pragma once

#include <unordered_map>

#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// Borrows the table. Find and Require are as in Table.
class ColumnIndex {
 public:
  explicit ColumnIndex(const Table& table) : table_(table) {}

  std::optional<Index> Find(std::string_view name);
  Index Require(std::string_view name);

 private:
  const Table& table_;

  // Each is filled when it is first needed.
  std::unordered_map<std::string_view, Index> by_name_;
  std::unordered_map<std::string, std::vector<Index>> by_key_;
};

/// The column that an option means by `name`, which may also be a position.
/// @throws InvalidOption if there is none, or it holds no numbers.
Index NumberNamedBy(std::string_view option, const InputMap& map, const std::string& name);

}  // namespace rbfnet
