// Moves units by L-BFGS, solving the output weights exactly at every step: for few rows, or exact
// ones.
#pragma once

#include "solvers/sums.h"
#include "training/evidence.h"

namespace rbfnet {

struct ProjectionOptions {
  Terms terms = {};
  bool tied = false;
  int steps = 40;
  double min_gain = 1;  ///< It stops once five steps gain less log evidence than this.
};

struct Projected {
  Network network;
  WeightPrior prior = {};
  double alpha = 0;
  double cost = 0;  ///< The negative log evidence.
};

/// With no steps it only solves the weights. For classes the outputs are logits.
Projected Project(const Job& job, const Sample& rows, const Units& start, const WeightPrior& prior,
                  const ProjectionOptions& options);

/// The ridge on a change to the weights of logits.
inline constexpr double kLogitDamping = 0.3;

/// One damped Newton step of cross-entropy on all the rows, from weights that a sample settled.
Network StepLogits(const Context& context, const Population& population, const Network& network,
                   bool intercept);

/// The weights of fixed units by cross-entropy, with the ridge `alpha`.
Network SolveLogits(const Context& context, const Population& population, const Units& units,
                    Terms terms, double alpha);

}  // namespace rbfnet
