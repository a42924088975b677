// When to believe a prediction: whether its row is near the training data, and
// how far off it may be. Both work on encoded inputs and scaled outputs.
#pragma once

#include <cstdint>
#include <optional>

#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// The training inputs, as a few cluster centres and how far from them rows fall.
struct Coverage {
  explicit Coverage(Units units, double reach = 1);

  /// Their widths are the inputs' spreads, and the same for all.
  Units landmarks;

  /// Rows that took no part in the clustering fall well within this of a landmark.
  double radius = 1;

  /// `rows` are in random order. `spreads` has the unit of distance for each input.
  static Coverage Fit(const Context& context, const Sample& rows, std::span<const double> spreads,
                      std::uint64_t seed);

  /// A landmark on each of the distinct `runs`.
  static Coverage OnRuns(Matrix runs, std::span<const double> spreads);

  /// For rows that are landmarks: the distance to the nearest other one, in radii.
  [[nodiscard]] Vector RemotenessOfOthers(MatrixView inputs) const;

  /// Each row's distance to the nearest landmark, in radii.
  [[nodiscard]] Vector Remoteness(MatrixView inputs) const { return Nearest(inputs).remoteness; }

  struct Neighbors {
    std::vector<Index> landmarks;
    Vector remoteness;
  };

  /// The same, with that landmark.
  [[nodiscard]] Neighbors Nearest(MatrixView inputs) const;

 private:
  std::shared_ptr<const HiddenLayer> layer_;  // The landmarks, packed.
};

/// Normalized split conformal prediction (Papadopoulos and others 2002). A small
/// network predicts the size of the error; the held-out errors, over what it
/// predicts for them, give the factor that covers a chosen share of rows.
struct Intervals {
  /// No row is thought to be easier than this share of the mean error.
  static constexpr double kSmallestSize = 0.15;

  Network size;  ///< Of the inputs, then the outputs. It gives a multiple of the mean error.
  Matrix
      scores;  ///< A column for each output: quantiles at even steps, the last being the largest.
  Index rows = 0;  ///< How many errors they summarise.

  /// An error grows as hypot(this, remoteness). It is under one for a model that passes close to
  /// its runs, which are then the landmarks.
  double at_landmarks = 1;

  /// `predicted` has the held-out outputs for `held`, whose targets may have gaps. Nothing if one
  /// has only those.
  static std::optional<Intervals> Fit(const Context& context, const Coverage& coverage,
                                      const Sample& held, MatrixView predicted, std::uint64_t seed,
                                      double at_landmarks = 1);

  /// Whether there were enough rows to vouch for `level`. If not, the widths are infinite.
  bool Reaches(double level) const { return level * (rows + 1) <= rows; }

  /// Half the width of each output's interval.
  [[nodiscard]] Matrix HalfWidths(const Coverage& coverage, MatrixView inputs, MatrixView outputs,
                                  double level) const;
};

/// The variance of a network's outputs that comes from not knowing its weights. For features f and
/// their Gram matrix L L', it goes as |L^-1 f|^2. Centres and widths were learned too, so its size
/// comes from the held-out rows.
struct WeightPosterior {
  Units units;     ///< Some of the network's. They, the inputs and a constant are the features.
  Matrix factor;   ///< L
  Vector scales;   ///< On that square, for each output.
  Vector misfits;  ///< The variance of what the network cannot follow, for each output.

  /// Of some held-out rows, with NaN where a target is missing.
  struct Errors {
    Matrix inputs;
    Matrix held_out;
    Matrix fitted;       ///< Of the network itself, which has seen them.
    Vector noises = {};  ///< Each output's standard deviation, if it is known.
  };

  /// `rows` are a fair sample of `row_count`.
  static WeightPosterior Fit(const Context& context, const Network& network, const Sample& rows,
                             Index row_count, const Errors& errors);
  static Index FeatureCount(const Units& units);

  [[nodiscard]] Matrix Variances(const Coverage& coverage, MatrixView inputs) const;
};

struct Posterior;

/// Encoded rows that stand for all those of training. Their weights add up to one.
struct Background {
  Matrix inputs;
  Vector weights;
};

/// What a model remembers of its training rows.
struct Profile {
  Coverage coverage;
  std::optional<Intervals> intervals;  ///< For a regression that had rows to hold out.
  Vector unit_shares;                  ///< Each unit's mean activation.
  Vector importances;                  ///< Of each column. They add up to one, unless none matters.

  /// If the rows lay in tight clumps, such as groups that were not declared: one landmark in each.
  /// The held-out rows then say nothing of a row outside them all.
  std::optional<Coverage> clumps = {};

  Background background = {};  ///< For explanations. It may have no rows.

  /// For a regression. That of a Gaussian process, which few rows allow, is used if there is one.
  std::optional<WeightPosterior> weight_posterior = {};
  std::shared_ptr<const Posterior> posterior = {};
};

}  // namespace rbfnet
