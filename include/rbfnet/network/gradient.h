// How a network's outputs change with its inputs.
#pragma once

#include "rbfnet/network/network.h"

namespace rbfnet {

class InputGradient {
 public:
  explicit InputGradient(Network network);

  /// Writes a row for each point: for each output, its derivative by each input.
  void operator()(MatrixView points, MutableView gradients) const;

 private:
  void AddGates(MatrixView points, MutableView gradients) const;
  void AddSpikes(MatrixView points, MutableView gradients) const;

  Network network_;
  Vector origin_;    // Points are measured from here, so that offsets do not cancel.
  Matrix geometry_;  // A row of 2 / s^2 for each input, then of 2 (c - origin) / s^2.
  std::vector<Matrix> consequents_;  // For each output: w, then a row of V for each input.
};

}  // namespace rbfnet
