// The rows of a fit, split for validation.
#pragma once

#include <limits>

#include "rbfnet/core/rows.h"

namespace rbfnet {

/// Rows of Folds::held, which one fold's training did not see.
struct HeldPart {
  Index fold = 0;
  Index first = 0;
  Index count = 0;
};

/// Few rows are cross-validated, so that all of them judge; many need only one fold.
struct Folds {
  std::vector<Sample> training;
  std::vector<std::vector<Index>> kept;  ///< The positions of those rows.
  std::vector<HeldPart> parts;           ///< One for each fold.
  Sample held;                           ///< The rows of all the parts, in turn.

  Index count() const { return std::ssize(training); }
  MatrixView InputsOf(HeldPart part) const { return held.inputs.Rows(part.first, part.count); }

  /// Groups stay whole, and rows in time are judged by later ones; the first fold then has the most
  /// rows. Otherwise `classes` are spread evenly, and a class of one row is never held out. It
  /// makes no more folds than hold `enough_rows`, and none if the rows are too few.
  static Folds Of(const Sample& rows, bool classes,
                  Index enough_rows = std::numeric_limits<Index>::max());

  /// At least two parts, so that some can make a choice and the rest judge it. They keep groups
  /// whole.
  std::vector<HeldPart> SeveralParts() const;
};

/// Held-out rows enough to state an error within a few percent.
inline constexpr Index kEnoughHeldRows = 600;

/// The rows' positions, with each group's together.
std::vector<Index> InGroupOrder(const Sample& rows);

}  // namespace rbfnet
