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

  /// Heavy weights on a rare class would leave few rows that count. So growth learns the classes as
  /// they are, and then tilts the odds by these factors, which comes to the same.
  Vector class_factors = {};

  static GrowthSample Of(const Training& training, const TrainingRows& source,
                         const FitOptions& options);

  /// The network with the odds of each class times its factor to this power.
  [[nodiscard]] Network Tilted(const Network& network, double power = 1) const;

  /// Puts the factors back on the weights of the rows and the folds.
  void WeighClasses();

  /// Training saw the constant inputs as zero, which no width may hold against other values.
  [[nodiscard]] Network IgnoringConstants(const Network& network) const;
};

}  // namespace rbfnet
