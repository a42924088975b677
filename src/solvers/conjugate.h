// Preconditioned conjugate gradients, as in Falkon (Rudi, Carratino and Rosasco
// 2017). A step is one pass over the rows, at O(features) a row and not O(features^2).
#pragma once

#include "solvers/solve.h"

namespace rbfnet {

/// How the iteration would go. It follows from sizes alone.
struct ConjugatePlan {
  /// The preconditioner is the Gram matrix of this many rows. With none, the
  /// centres stand in for rows, as in Falkon, which takes no product at all.
  Index sample_rows = 0;

  double flops = 0;

  static ConjugatePlan For(const Pass& pass, const Population& population, bool alpha_known);
};

struct Iterated {
  SummedSolution solution;
  bool converged = false;
};

/// An `alpha` that is unset is chosen on the preconditioner's rows.
Iterated SolveConjugate(const Context& context, Pass pass, const Population& population,
                        std::optional<double> alpha, ConjugatePlan plan);

}  // namespace rbfnet
