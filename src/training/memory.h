// What a fit keeps of its rows, so that it can learn from more.
#pragma once

#include "solvers/sums.h"

namespace rbfnet {

struct FitMemory {
  /// A fair sample in random order: to judge the model by, and to stand in for rows that are gone.
  Sample kept;

  Index rows = 0;
  double total_weight = 0;

  /// If `exact`, the weights are the solution of these. Otherwise they came from elsewhere, and the
  /// sums say only how firmly the rows so far hold them; until needed, they are empty.
  Sums sums = {};
  bool exact = false;
  double damping = 0;  ///< The ridge on a change to weights that are not exact.

  Index unjudged_rows = 0;  ///< Since the model's errors and profile were last worked out.

  static Index Capacity(Index features) { return std::max<Index>(4000, 4 * features); }
};

}  // namespace rbfnet
