// From a table to a model.
#pragma once

#include "rbfnet/model/model.h"
#include "rbfnet/rows/batch.h"
#include "rbfnet/training/options.h"

namespace rbfnet {

struct FitMemory;

struct FitResult {
  Model model;  ///< Its summary holds the held-out error and what was chosen.
  double seconds = 0;
  std::shared_ptr<const FitMemory> memory = {};  ///< What PartialFit needs to go on.
};

/// Fits `targets` from `inputs`, with an optional weight for each row. With no
/// target columns it fits the hidden layer alone.
///
/// The model depends on the seed, but not on the threads or the order of the rows.
/// @throws InvalidData, InvalidOption, TooLarge.
[[nodiscard]] FitResult Fit(const Table& inputs, const Table& targets,
                            const FitOptions& options = {}, std::span<const double> weights = {},
                            const Context& context = Context());

/// The same, for rows that may come in groups.
[[nodiscard]] FitResult Fit(const Batch& batch, const FitOptions& options = {},
                            const Context& context = Context());

/// The same for numbers. It is a regression unless the options say otherwise.
[[nodiscard]] FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options = {},
                            std::span<const double> weights = {},
                            const Context& context = Context());

/// The same in bounded memory. One pass draws a fair sample, which places the
/// units; later passes solve their weights on all the rows.
[[nodiscard]] FitResult Fit(const Batches& batches, const FitOptions& options = {},
                            const Context& context = Context());

/// Learns from more rows. With no `previous` fit it fixes the encoding and the
/// units, as Fit does; later calls update the weights, and a gas goes on growing.
/// @throws InvalidData if `previous` has no memory, or for a class that it does not know.
[[nodiscard]] FitResult PartialFit(const std::optional<FitResult>& previous, const Batch& batch,
                                   const FitOptions& options = {},
                                   const Context& context = Context());

}  // namespace rbfnet
