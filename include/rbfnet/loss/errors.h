// The errors that people are told. Training minimises a loss instead.
#pragma once

#include "rbfnet/core/rows.h"
#include "rbfnet/table/outputs.h"

namespace rbfnet {

[[nodiscard]] double WorstError(MatrixView answers, MatrixView targets);

/// The weighted RMSE over all outputs, or the weighted share of rows in the wrong class.
[[nodiscard]] double ErrorOf(MatrixView answers, MatrixView targets,
                             std::span<const double> weights, bool classes);

/// The same from a network's outputs and encoded rows.
[[nodiscard]] double ErrorInUserUnits(const Outputs& outputs, MatrixView values,
                                      const Sample& rows);

}  // namespace rbfnet
