// Fewer rules that say nearly the same.
#pragma once

#include "rbfnet/model/model.h"
#include "rbfnet/rows/batch.h"

namespace rbfnet {

inline constexpr double kUsualTolerance = 0.01;

struct SimplifyResult {
  Model model;
  double error_before = 0;  ///< RMSE, or the share of wrong classes, on the given rows.
  double error_after = 0;
};

/// Merges neighbouring units that agree, drops idle ones and solves the weights
/// again, for as long as the RMSE over the target's standard deviation, or the
/// share of wrong classes, rises by at most `tolerance` on the given rows.
/// `targets` holds the model's target columns, in order.
[[nodiscard]] SimplifyResult Simplify(const Model& model, const Table& inputs, const Table& targets,
                                      double tolerance = kUsualTolerance,
                                      const Context& context = Context());

/// The same for rows with weights or groups. Class weights and validation by time are the model's
/// own.
[[nodiscard]] SimplifyResult Simplify(const Model& model, const Batch& batch,
                                      double tolerance = kUsualTolerance,
                                      const Context& context = Context());

}  // namespace rbfnet
