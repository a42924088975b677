// Which rows depend on each other: those of one group, or those close in time.
#pragma once

#include "rbfnet/rows/batch.h"

namespace rbfnet {

/// The batch with one more column among its groups: each row's position, from `first` on.
Batch WithPositions(Batch batch, Index first);

/// The same rows as one column of numbers, for Sample::groups; or no column, if they are
/// independent. If the last column holds positions, a group takes that of its first row.
/// @throws InvalidData for a row with no group.
Table GroupNumbers(const Table& groups, bool has_positions);

}  // namespace rbfnet
