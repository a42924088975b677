// From a table to a model.
#pragma once

#include "rbfnet/model/model.h"
#include "rbfnet/training/options.h"

namespace rbfnet {

struct FitResult {
  Model model;  ///< Its summary holds the held-out error and what was chosen.
  double seconds = 0;
};

/// Fits `targets` from `inputs`, with an optional weight for each row. With no
/// target columns it fits the hidden layer alone.
///
/// The model depends on the seed, but not on the threads or the order of the rows.
/// @throws InvalidData, InvalidOption, TooLarge.
[[nodiscard]] FitResult Fit(const Table& inputs, const Table& targets,
                            const FitOptions& options = {}, std::span<const double> weights = {},
                            const Context& context = Context());

/// The same for numbers. It is a regression unless the options say otherwise.
[[nodiscard]] FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options = {},
                            std::span<const double> weights = {},
                            const Context& context = Context());

}  // namespace rbfnet
