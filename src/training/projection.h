// Moves units by L-BFGS, solving the output weights exactly at every step: for few rows, or exact
// ones.
#pragma once

#include "training/evidence.h"

namespace rbfnet {

struct ProjectionOptions {
  Terms terms = {};
  bool tied = false;
  int steps = 40;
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

/// The weights of fixed units by cross-entropy, with the ridge `alpha`, on as many rows as fit in
/// memory.
Network SolveLogits(const Context& context, const RowSource& rows, const Units& units, Terms terms,
                    double alpha);

}  // namespace rbfnet
