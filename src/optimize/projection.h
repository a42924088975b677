// Moves units by L-BFGS, solving the output weights exactly at every step: for few rows, or exact
// ones.
#pragma once

#include "optimize/evidence.h"

namespace rbfnet {

struct ProjectionOptions {
  Terms terms = {};
  bool tied = false;
  int steps = 40;
  double min_gain = 1;  ///< It stops once five steps gain less log evidence than this.
};

/// A network, with what the next search needs in order to go on from it.
struct TrainedNetwork {
  Network network;
  WeightPrior prior = {};
  double alpha = 0;
  double cost = 0;  ///< The negative log evidence.
};

/// With no steps it only solves the weights.
TrainedNetwork Project(const Training& training, const Sample& rows, const Units& start,
                       const WeightPrior& prior, const ProjectionOptions& options);

}  // namespace rbfnet
