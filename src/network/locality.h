// Narrow units in few dimensions: each row need meet only those near it.
#pragma once

#include "rbfnet/network/network.h"
#include "spatial/cells.h"

namespace rbfnet {

/// Cells that leave out only units under 1e-17: of their peak or, if they are
/// normalized, of the strongest. Nothing where that would not save time.
std::optional<Cells> CellsOf(const Units& units);

using BlockReader = std::function<Matrix(std::span<const Index> rows)>;
using BlockWork = std::function<void(MatrixView inputs, MutableView result)>;

/// Fills `result` in parallel, a block of rows at a time, in the order that suits `network`.
void MapBlocks(const Context& context, const Network& network, const BlockReader& read,
               const BlockWork& work, MutableView result);

}  // namespace rbfnet
