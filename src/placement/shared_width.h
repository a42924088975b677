#pragma once

#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// The search that SharedWidth makes, and what it would have found without some of its rows.
struct WidthSearch {
  static constexpr Index kParts = 5;  ///< Row i is in part i % kParts.

  double width = 0;
  std::array<double, kParts> without_part = {};

  static WidthSearch Of(const Context& context, const Units& units, const Sample& sample,
                        const SolveOptions& options, Index max_units);
};

}  // namespace rbfnet
