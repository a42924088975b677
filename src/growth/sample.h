// The rows that growth looks at: as many as memory, and any time limit, allow.
#pragma once

#include "optimize/training.h"
#include "rbfnet/training/options.h"
#include "rows/training_rows.h"
#include "validation/folds.h"

namespace rbfnet {

struct GrowthSample {
  Sample rows;  ///< Their weights average one.
  Folds folds = {};
  std::vector<Index> constant_inputs = {};  ///< Zero in the rows; or codes, which are nearly so.

  static GrowthSample Of(const Training& training, const TrainingRows& source,
                         const FitOptions& options);

  /// Training saw the constant inputs as zero, which no width may hold against other values.
  [[nodiscard]] Network IgnoringConstants(const Network& network) const;
};

}  // namespace rbfnet
