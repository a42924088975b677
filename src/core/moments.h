#pragma once

#include "core/numeric.h"

namespace rbfnet {

struct Moments {
  double mean = 0;
  double deviation = 0;  ///< Zero if the values differ by rounding alone.
  double low = 0;
  double high = 0;
  bool has_gaps = false;
  double weight = 0;  ///< Of the values that are not NaN.

  /// Becomes the moments of both sets of values.
  void Merge(const Moments& other);
};

/// Weighted moments of the values that are not NaN, at any magnitude.
Moments MomentsOf(std::span<const double> values, std::span<const double> weights);

/// The same for each column.
std::vector<Moments> ColumnMoments(MatrixView matrix, std::span<const double> weights);

}  // namespace rbfnet
