// From a network's outputs to the user's targets: the counterpart of the InputMap.
#pragma once

#include "rbfnet/table/table.h"

namespace rbfnet {

inline constexpr Index kMaxClasses = 1000;

/// From the network's outputs y to the answer.
enum class Link {
  kIdentity,  ///< Regression: shift + scale * y.
  kClipped,   ///< Probabilities from least squares: y clipped at zero, over its sum.
  kSoftmax,   ///< Probabilities from cross-entropy.
  kLog,       ///< A positive mean: exp(shift + y).
};

enum class LossKind { kSquared, kHuber, kAbsolute, kQuantile, kPoisson, kGamma, kCrossEntropy };

/// What training minimises.
struct LossChoice {
  LossKind kind = LossKind::kSquared;
  double quantile = 0.5;
  double noise =
      1;  ///< The deviation of the scaled targets about the fit, for a loss that resists outliers.

  bool resists() const {
    return kind == LossKind::kHuber || kind == LossKind::kAbsolute || kind == LossKind::kQuantile;
  }
  bool logarithmic() const { return kind == LossKind::kPoisson || kind == LossKind::kGamma; }
};

/// What the text of the labels stands for.
enum class LabelKind { kText, kInteger, kFloat, kBoolean };

struct Outputs {
  std::vector<std::string> names;  ///< Of the target columns.
  Link link = Link::kIdentity;
  Vector shift = {};
  Vector scale = {};
  std::vector<std::string> labels = {};  ///< One for each output of a classifier.
  LabelKind label_kind = LabelKind::kText;
  bool column_shaped = false;  ///< Whether Python gave a single target as a matrix.
  std::vector<TextFormat> formats =
      {};  ///< Of a regression's targets, as training read their text.

  LossChoice loss = {};  ///< Of a regression.
  Vector floors = {};  ///< Unless empty, the least answer for each target; infinitely low for none.

  bool classifies() const { return !labels.empty(); }
  bool NeverNegative(Index output) const {
    return link == Link::kLog || (!floors.empty() && floors[output] >= 0);
  }

  /// Training sees each target as (target - origin) / unit.
  double Origin(Index output) const { return link == Link::kLog ? 0 : shift[output]; }
  double Unit(Index output) const;

  /// Turns a regression's outputs into answers on that scale, in place.
  void ToScaledAnswers(MutableView values) const;

  /// The derivative of an `answer` by the network's output.
  double SlopeAt(Index output, double answer) const;

  /// A column of `targets` for each of `names`: by name if it has them all, and else by position.
  /// @throws InvalidData if there are too few or too many, or if the names contradict the
  /// positions.
  [[nodiscard]] Table Match(const Table& targets) const;

  /// Turns the network's outputs into answers, in place.
  void Apply(MutableView values) const;
};

}  // namespace rbfnet
