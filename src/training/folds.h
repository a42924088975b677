// The rows of a fit, split for validation.
#pragma once

#include "training/job.h"

namespace rbfnet {

/// Few rows are cross-validated, so that all of them judge; many need only one fold.
struct Folds {
  std::vector<Sample> training;
  std::vector<Sample> validation;
  Sample held;  ///< All the validation rows, fold after fold.

  Index count() const { return std::ssize(training); }
};

/// Classes are spread evenly, and a class of one row is never held out. With
/// too few rows there are no folds.
Folds SplitFolds(const Job& job, const Sample& rows, Index max_count);

/// Makes the weights average one. Where the same inputs come with different
/// targets, merged rows are first parted again: holding out all copies of a row
/// at once would leave only its contradictions to learn from.
Sample Evened(Sample rows, std::uint64_t seed);

}  // namespace rbfnet
