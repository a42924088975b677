// Chooses between the dense solve and the iteration, and keeps each one's set-up for new values.
#pragma once

#include "core/lazy.h"
#include "interpolation/iterative_solver.h"
#include "interpolation/sites.h"

namespace rbfnet {

class GlobalSolver {
 public:
  explicit GlobalSolver(const Sites& sites) : sites_(sites), system_(sites.system()) {}

  /// @throws IllPosed if the residual is past kWorstResidual.
  Solution Solve(const Context& context, MatrixView values) const;

  /// A row for each output. Fast sums are checked at some of the points by direct ones.
  Matrix Evaluate(const Context& context, const Solution& solution, MatrixView values,
                  MatrixView points) const;

  const DenseSolver& Dense(const Context& context) const {
    return dense_.Get(context, system_, sites_.tail());
  }

 private:
  Solution SolveAndCheck(const Context& context, MatrixView values) const;
  bool PrefersIteration(Index columns) const;
  std::optional<Solution> Iterate(const Context& context, MatrixView values) const;

  const Sites& sites_;
  const System& system_;
  Lazy<DenseSolver> dense_;
  Lazy<IterativeSolver> iterative_;
};

}  // namespace rbfnet
