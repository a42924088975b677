// The first two classic phases, centres and then widths, as the options ask for them.
#pragma once

#include "placement/shared_width.h"
#include "rbfnet/training/placement.h"
#include "rbfnet/validation/summary.h"
#include "rows/training_rows.h"

namespace rbfnet {

/// How many units a classic method takes if it is not told.
Index UsualUnitCount(Index rows);

struct Placed {
  Units units;
  std::string widths_used = {};  ///< In a word.
  std::vector<Stage> history = {};

  /// If rows that may later be left out chose the width.
  std::optional<WidthSearch> search = {};
};

/// Borrows what it is given. Here "grow", denied some freedom, is orthogonal least squares.
class Placer {
 public:
  Placer(const Context& context, const Encoding& encoding, const FitOptions& options,
         Index all_rows);

  Index count() const { return count_; }
  SolveOptions solve_options() const;

  /// Lowers the count to what can be solved within any time limit, as trials on `rows` show.
  void KeepToTimeLimit(const RowSource& rows);

  /// Whether the targets choose the centres, or move them.
  bool follows_targets() const { return selects_ || refines_ || options_.Places(Placement::kGas); }

  std::string Method(const Placed& placed) const;
  Placed Place(const Sample& rows) const;

 private:
  bool has_targets() const { return !encoding_.outputs.names.empty(); }
  bool UsesNearest() const;
  Matrix Encoded(std::string_view name, MatrixView given, bool shifted) const;
  SupervisedOptions Supervised(std::vector<Stage>& history) const;

  Matrix Centers(const Sample& rows) const;
  Placed Sized(Matrix centers, const Sample& rows) const;
  Placed Selected(const Sample& rows) const;
  Placed Grown(const Sample& rows) const;

  const Context& context_;
  const Encoding& encoding_;
  const FitOptions& options_;
  Index inputs_;
  Index count_;
  Index candidates_;  // For orthogonal least squares.
  bool grows_;
  bool selects_;
  bool refines_;
};

}  // namespace rbfnet
