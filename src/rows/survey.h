// What one pass tells of rows too many to hold. Surveys of the parts merge into
// the survey of the whole, however the rows were split or sorted.
#pragma once

#include <cstdint>

#include "core/moments.h"
#include "rbfnet/rows/batch.h"
#include "rbfnet/training/options.h"

namespace rbfnet {

struct SurveyPlan {
  /// Bounds on the sample, of which the first yields to the second, and that to the third.
  Index most_rows = 0;
  double most_values = 0;
  Index fewest_rows = 0;

  std::uint64_t seed = 0;
  bool stratify = false;  ///< Whether a target of few values may be classes, which all need rows.

  /// What each column's text spells, inputs and then targets, once a first survey has shown it.
  std::vector<ColumnKind> kinds = {};
  std::vector<TextFormat> formats = {};  ///< Likewise, so that every part is read alike.

  bool in_time = false;  ///< Whether the sample needs its rows' positions.

  static SurveyPlan For(const Context& context, const FitOptions& options);
  Index SampleRows(Index columns) const;
};

/// The sample is the distinct rows whose hashes are least, and the least of each class.
struct Survey {
  struct Entry {
    std::uint64_t hash = 0;
    std::uint64_t stratum = 0;  ///< The hash of its target.
    double weight = 0;          ///< Of all the row's copies.
    Index copies = 0;
  };

  Batch sample = {};
  std::vector<Entry> entries = {};  ///< One for each of its rows, by hash.
  Index rows = 0;                   ///< All that have a weight.
  Index weightless_rows = 0;
  std::vector<Moments> moments = {};  ///< Of each column's numbers, over all the rows.

  /// The weight of each value of the target. Unset if they are too many to be classes.
  std::optional<std::map<std::uint64_t, double>> strata = std::map<std::uint64_t, double>();

  static Survey Of(const Context& context, const Batches& batches, const SurveyPlan& plan);
  static Survey Merged(std::span<const Survey> parts, const SurveyPlan& plan);

  /// Tells the plan what the sample shows each column to be. False if this survey already took them
  /// all for that, so that there is no need for another.
  bool CorrectKinds(const FitOptions& options, SurveyPlan& plan) const;

  /// Whether the sample holds a copy of every row.
  bool complete() const;

  /// The sample to fit on, with each class in its true proportion. It borrows `weights`.
  Batch Representative(const SurveyPlan& plan, Vector& weights) const;
};

}  // namespace rbfnet
