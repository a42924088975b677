// What clauses can ask about, worked out once for a set of rows.
#pragma once

#include <cstdint>

#include "rbfnet/core/rows.h"
#include "rbfnet/network/clause.h"

namespace rbfnet {

using Floats = BasicMatrix<float>;

/// A number, the nearness of a cycle to one phase, a category, or whether a number is empty.
struct Feature {
  Clause form;           ///< What all its clauses share. The kind is kAbove, kNear or kOneOf.
  int trend = 0;         ///< The way in which the answer must move with it, if any.
  bool gapless = false;  ///< Whether its column had no empty cell in training.

  /// Each row's bin. A number's bins hold about as many rows each. A category has one for each
  /// level, and then one for the rarer ones. The last bin is for empty cells.
  std::vector<std::uint8_t> bins = {};
  std::vector<Index> counts = {};  ///< Of the rows in each bin.

  /// A padded row of (measure - origin) / spread, with NaN for an empty cell.
  Floats values = {};
  double origin = 0;
  double spread = 1;
  double low = 0;  ///< The range of the measure.
  double high = 0;
  bool two_valued = false;  ///< If so, there is only one place for a threshold.

  std::vector<Clause> trials = {};  ///< Thresholds to start from.
  Floats trial_degrees = {};        ///< Of each of them in each bin.
  Index most_listed = 0;            ///< How many of its levels a reader can take in.

  /// Whether training may move the threshold and the width of its clauses.
  bool movable() const { return form.soft() && !two_valued; }

  /// The clause that is true where this one is false. A cycle has another feature for that.
  std::optional<Clause> Opposite(Clause clause) const;
};

class Features {
 public:
  /// `trends` has one for each column.
  Features(const Context& context, const InputMap& map, const Sample& rows,
           std::span<const int> trends);

  const std::vector<Feature>& all() const { return all_; }
  const Feature& Of(const Clause& clause) const;
  const Feature& Of(Clause::Tilt tilt) const { return Of(Clause{tilt.column}); }

  /// How true a clause is on the rows from `first` on, as one padded row.
  void Degrees(const Clause& clause, Index first, View<float> degrees) const;

  /// A soft clause's logits are slope * (values - center). An empty cell's value is NaN.
  struct Line {
    View<const float> values;
    float center;
    float slope;
  };

  /// For as many rows as `room` has columns. A tilted clause's values are worked out there.
  Line LineOf(const Clause& clause, Index first, View<float> room) const;

 private:
  std::vector<Feature> all_;  // In the order of their columns.
};

}  // namespace rbfnet
