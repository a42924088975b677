// Rows that will come again.
//
// Copies of a row are as a rule held out together: they tell of how the table was put together, and
// a fresh row will be none of them. But some rows recur by nature, and fresh ones will equal them:
// the state of an idle plant, or every row of a table of a few yes-or-no columns. To hold such a
// row out whole would ask the model a question that it will never meet, and the error would then
// favour a constant. So these rows are parted again, and their parts fall in every fold.
#pragma once

#include "rbfnet/table/table.h"

namespace rbfnet {

struct MergedRow {
  Index row = 0;
  double weight = 0;  ///< Of all its copies.
  Index copies = 0;
};

/// `columns` are the inputs and the targets. Multiplying all the weights changes no choice.
std::vector<MergedRow> PartRecurringRows(std::vector<MergedRow> rows,
                                         std::span<const Column* const> columns);

}  // namespace rbfnet
