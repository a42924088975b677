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

  bool classifies() const { return !labels.empty(); }

  /// A column of `targets` for each of `names`: by name if it has them all, and else by position.
  /// @throws InvalidData if there are too few or too many, or if the names contradict the
  /// positions.
  [[nodiscard]] Table Match(const Table& targets) const;

  /// Turns the network's outputs into answers, in place.
  void Apply(MutableView values) const;
};

}  // namespace rbfnet
