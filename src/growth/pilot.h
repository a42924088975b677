// What small, quick fits can settle before training begins.
#pragma once

#include "rbfnet/training/options.h"
#include "rows/training_rows.h"

namespace rbfnet {

/// The rows under the encoding that suits them, as far as the options leave it open.
///
/// A heavy tail may hide a smooth effect or carry a straight one, and the hour of a date may matter
/// or not. So a small Gaussian process is fitted each way, and the evidence decides. A loss that
/// resists outliers also learns here how large the noise is.
TrainingRows AfterPilots(const Context& context, TrainingRows rows, const FitOptions& options);

/// Whether one of a few targets is mostly noise, and another is clean.
bool NoisesDiffer(const Context& context, const TrainingRows& rows, std::uint64_t seed);

}  // namespace rbfnet
