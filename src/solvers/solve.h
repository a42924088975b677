// The output weights, for rows that may be out of reach.
#pragma once

#include "solvers/sums.h"

namespace rbfnet {

struct SummedSolution : SolveResult {
  Sums sums;  ///< Empty unless the solver formed them.
};

/// Chooses the solver. With an anchor, the weights and the held-out predictions are corrections to
/// its own.
SummedSolution Solve(const Context& context, Pass pass, const Population& population,
                     std::optional<double> alpha, Solver solver);

/// From sums that are at hand. The `probe` rows are among those summed.
SummedSolution SolveSums(const Context& context, const Pass& pass, Sums sums, const Sample& probe,
                         std::optional<double> alpha);

}  // namespace rbfnet
