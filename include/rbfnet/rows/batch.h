// Training rows as the user gives them.
#pragma once

#include "rbfnet/table/table.h"

namespace rbfnet {

struct Batch {
  Table inputs;
  Table targets;
  std::span<const double> weights = {};  ///< Borrowed, and all one if empty.

  /// One column of any kind, or none. Rows of one group, such as a patient's, are held out
  /// together.
  Table groups = {};

  /// For validation by time, where batches are read apart: larger for later ones, by more than the
  /// rows between.
  Index first_position = 0;

  /// None, or a table for each target with its derivatives by the inputs, and NaN where they are
  /// unknown. Columns with the inputs' names may come in any order, or be left out.
  std::vector<Table> gradients = {};
};

/// Rows too many to hold: each call shows them all to `visit`, a batch at a time.
using Batches = std::function<void(const std::function<void(const Batch&)>& visit)>;

}  // namespace rbfnet
