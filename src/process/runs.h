// What a Gaussian process has seen: the values of a function at distinct points, and any slopes.
#pragma once

#include "rbfnet/core/rows.h"

namespace rbfnet {

/// A function's value at one of some points, or its derivative there along one input.
struct Observation {
  static constexpr Index kValue = -1;

  Index point = 0;
  Index input = kValue;

  bool is_slope() const { return input != kValue; }
};

/// Points, and what is observed at them: the value at each in turn, and then any slopes.
struct Probes {
  explicit Probes(Matrix at = {});

  Index count() const { return points.rows(); }
  Index size() const { return std::ssize(observations); }
  bool has_slopes() const { return size() > count(); }

  Matrix points;
  std::vector<Observation> observations;
};

struct Runs : Probes {
  using Probes::Probes;

  /// Rows that lie within a millionth of each input's range become one run, with their mean.
  /// `gradients` is empty, or has the derivatives of each target by each input, with NaN for a gap.
  /// All the targets must have the same gaps.
  static Runs Of(const Sample& rows, MatrixView gradients);

  /// The chosen runs in that order, each with its slopes, and with no record of repeats.
  [[nodiscard]] Runs Take(std::span<const Index> chosen) const;

  /// The first runs, as many as have at most so many observations.
  [[nodiscard]] Runs Head(Index most) const;

  Matrix values;   ///< A row for each output, and a column for each observation.
  Vector weights;  ///< Of each run. Its noise has a variance of one over this.

  /// Repeats that disagree tell the noise: so many degrees of freedom, with this sum of squares for
  /// each output.
  Index repeats = 0;
  Vector scatter;

  std::vector<Index> run_of_row;
};

/// From the least to the greatest value of each input.
Vector RangesOf(MatrixView points);

}  // namespace rbfnet
