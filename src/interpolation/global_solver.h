// Chooses between the dense solve and the iteration by their costs, and keeps their set-up for new
// values.
#pragma once

#include "interpolation/iterative_solver.h"
#include "interpolation/kept_factors.h"
#include "interpolation/sites.h"

namespace rbfnet {

class GlobalSolver {
 public:
  explicit GlobalSolver(const Sites& sites) : sites_(sites), system_(sites.system()) {}

  /// `again` says that these sites have had other values, and so are likely to have more.
  /// @throws IllPosed if the residual is past kWorstResidual.
  Solution Solve(const Context& context, Matrix values, bool again) const;

  std::shared_ptr<const DenseSolver> Dense(const Context& context, bool again = false) const {
    return dense_.Get(context, system_, sites_.tail(), again);
  }

 private:
  Solution SolveAndCheck(const Context& context, MatrixView values, bool again) const;
  double IterationBudget(const Context& context, Index outputs) const;
  bool DenseFits(const Context& context) const;
  std::optional<Solution> Iterate(const Context& context, MatrixView values, double budget) const;

  const Sites& sites_;
  const System& system_;
  KeptFactors dense_;
  IterativeSolver iterative_{system_, sites_.tail()};
};

}  // namespace rbfnet
