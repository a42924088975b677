#pragma once

#include "solvers/sums.h"

namespace rbfnet {

/// Rows whose leave-one-out predictions are wanted. They must be among the summed rows.
struct Probe {
  Matrix features;
  Matrix targets;
  Vector weights;
  bool complete = false;  ///< Whether they are all the summed rows.

  static Probe Of(const Context& context, const Pass& pass, Sample rows, bool complete);

  /// `leverages` are for each unit of a row's weight.
  Matrix LeaveOneOut(MatrixView fitted, std::span<const double> leverages) const;
};

}  // namespace rbfnet
