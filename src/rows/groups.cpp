#include "rows/groups.h"

#include "core/numeric.h"
#include "table/interpret.h"
#include "table/levels.h"

namespace rbfnet {

Batch WithPositions(Batch batch, Index first) {
  batch.groups.rows = batch.inputs.rows;
  batch.groups.columns.push_back(
      Column::Numbers("position", {std::from_range, Iota(batch.inputs.rows, first)}));
  return batch;
}

Table GroupNumbers(const Table& groups, bool has_positions) {
  if (std::ssize(groups.columns) == (has_positions ? 1 : 0)) return groups;
  Column codes = AsCategory(groups.columns[0], groups.rows, LevelRole::kLabel);
  RequireFull(groups, codes, "group");
  if (has_positions) {
    Vector starts(codes.levels.size(), kInfinity);
    for (Index i = 0; i < groups.rows; ++i) {
      double& start = starts[static_cast<Index>(codes[i])];
      start = std::min(start, groups.columns[1][i]);
    }
    codes = MapLevels(codes, groups.rows, starts);
  }
  return {groups.rows, {std::move(codes)}};
}

}  // namespace rbfnet
