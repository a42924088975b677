// The rows of a fit, in a form that does not depend on how they were listed.
#pragma once

#include <cstdint>

#include "rbfnet/rows/batch.h"

namespace rbfnet {

struct CanonicalRows {
  std::vector<Index> rows;  ///< Positions in the table.
  Vector weights;
  Index distinct = 0;  ///< Fewer than `rows` if some recur; see recurring.h.
};

/// Drops rows of weight zero, merges equal rows of one group, sorts the rest and shuffles them by
/// `seed`. Merged copies can never fall in different folds. Sorting, unlike a hash of the values,
/// gives the same order whatever the units and offsets of the columns.
CanonicalRows Canonicalize(const Batch& batch, std::uint64_t seed);

}  // namespace rbfnet
