// A gate as a person would say it, such as "income is below about 90 (± 12)".
//
// On a number, the clause is true to the degree (1 + tanh(t)) / 2, where t counts the widths by
// which the value is past the threshold. So it is half true at the threshold, and 88% true one
// width on. On levels and on empty cells it is simply true or false.
#pragma once

#include "rbfnet/network/gate.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

struct Clause {
  enum class Kind { kAbove, kBelow, kNear, kOneOf, kNoneOf };

  /// Where the degree is a half, and how fast its logit rises there, along what is measured.
  struct Cut {
    double center = 0;
    double slope = 0;
  };

  struct Tilt {
    Index column = 0;
    double factor = 0;
  };

  Index column = 0;
  Kind kind = Kind::kAbove;
  double threshold = 0;
  double width = 1;
  bool if_empty = false;  ///< Whether an empty cell passes, in a column that had some.

  /// For kOneOf and kNoneOf: positions among the column's levels, in order. With none, the clause
  /// only asks whether the cell is empty.
  std::vector<Index> levels = {};

  /// kNear is true within `threshold` of `phase`, either way round a cycle. It measures the cosine
  /// of the angle between them, so that it is smooth all the way round.
  double period = 0;
  double phase = 0;

  /// In a monotonic model, kAbove and kBelow may measure their column plus multiples of others.
  /// None of those had empty cells. Rules for a reader are never tilted.
  std::vector<Tilt> tilts = {};

  bool soft() const { return kind != Kind::kOneOf && kind != Kind::kNoneOf; }
  Cut cut() const;
  void SetCut(Cut cut);
};

/// The column must have no warp.
[[nodiscard]] Gate GateOf(const InputMap& map, const Clause& clause);
[[nodiscard]] Clause ClauseOf(const InputMap& map, const Gate& gate);

/// Whether it looks at several columns.
inline bool IsTilted(const InputMap& map, const Gate& gate) {
  return map.inputs()[gate.first].column !=
         map.inputs()[gate.first + std::ssize(gate.slopes) - 1].column;
}

}  // namespace rbfnet
