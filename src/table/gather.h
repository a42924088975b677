#pragma once

#include "rbfnet/table/table.h"

namespace rbfnet {

struct RowRef {
  Index table = 0;
  Index row = 0;
};

/// A table that owns copies of rows from several, which have the same columns. Messages name its
/// rows as they did in those. Levels that no row uses are dropped, unless `all_categories`.
/// @throws InvalidData if the columns differ.
Table GatherTable(std::span<const Table* const> tables, std::span<const RowRef> rows,
                  bool all_categories);

/// Some rows of one table, with only the levels that they use.
Table CopyRows(const Table& table, Index first, Index count);

}  // namespace rbfnet
