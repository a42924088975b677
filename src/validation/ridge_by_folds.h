// The solvers choose a ridge by leaving out one row at a time. Among rows that depend on each other
// that favours weights which recall a row's neighbours, so there the folds choose it.
#pragma once

#include "solvers/solve.h"

namespace rbfnet {

struct RidgeByFolds {
  double alpha = 0;          ///< For rows of the sample's total weight.
  double error = kInfinity;  ///< The weighted sum of squares on the held-out rows.

  /// Tries `options.alpha` alone if it is set.
  static RidgeByFolds Of(const Context& context, const Units& units, const Sample& rows,
                         const SolveOptions& options);
};

/// The options, with an alpha from the folds if it is unset and the rows are not independent.
SolveOptions WithRidgeForGroups(const Context& context, const Units& units, const Population& rows,
                                SolveOptions options);

}  // namespace rbfnet
