// Removes units from a network, merging each into a neighbour where that is better.
#pragma once

#include "optimize/training.h"
#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// Borrows the training, the rows and the outputs. Errors are RMSE of the scaled targets, or the
/// share of wrong classes.
class Pruner {
 public:
  Pruner(const Training& training, const Sample& rows, Terms terms, const Outputs& outputs);

  struct Refitted {
    Network network;
    double alpha = 0;
    double left_out_error = 0;  ///< It guards against a refit that only looks as good.
    double left_out_rmse = 0;
  };

  Refitted Refit(const Units& units) const;

  /// The smallest network whose error is within `tolerance` of this one's; nothing if none is.
  std::optional<Refitted> Within(const Network& network, double tolerance) const;

  /// The same steps, down to `count` units whatever the error.
  Network DownTo(Network network, Index count) const;

  double Error(const Network& network) const;

 private:
  Network WithCenters(const Network& network, Index count) const;
  std::optional<Refitted> FewerSpikes(const Network& network, double limit) const;
  Refitted Without(const Network& network, Index count) const;
  Units Remove(const Network& network, std::span<const Index> order, Index count, bool merge) const;

  const Training& training_;
  const Sample& rows_;
  Sample head_;
  Terms terms_;
  const Outputs& outputs_;
};

}  // namespace rbfnet
