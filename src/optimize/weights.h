// The output weights of given units, under any loss, on all the rows of a fit.
#pragma once

#include "optimize/training.h"
#include "solvers/solve.h"

namespace rbfnet {

/// The ridge on a change to the weights of logits, for rows of weight one.
inline constexpr double kLogitDamping = 0.3;

/// How many of the rows can be summed within `grace` times any time limit: a few thousand at least.
Index RowsInTime(const Context& context, const Pass& pass, const Population& rows, double grace);

/// The held-out predictions and the sums come only with a quadratic loss; any other needs an alpha.
/// If a time limit leaves no time for all the rows, it solves on a sample and says so.
SummedSolution SolveWeights(const Training& training, const Units& units, const Population& rows,
                            const SolveOptions& options);

/// The ridge that least squares chooses for stand-ins of the targets, as it suits the loss.
double RidgeUnderLoss(const Training& training, const Units& units, const Population& rows,
                      const SolveOptions& options);

/// One damped Newton step on all the rows, from weights that a sample of them settled.
Network StepWeights(const Training& training, const Network& network, const Population& rows);

}  // namespace rbfnet
