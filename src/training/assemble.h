// From a trained network to a model that can say how far to trust it.
#pragma once

#include "rbfnet/training/options.h"
#include "training/trained.h"

namespace rbfnet {

/// The options as a model's summary holds them.
std::map<std::string, std::string> AskedOptions(const FitOptions& options);

/// `rows` are a fair sample of `all_rows`.
Model Assemble(const Context& context, const Encoder& encoder, Outputs outputs,
               const RowSource& rows, Index all_rows, const Trained& trained,
               std::map<std::string, std::string> options, std::uint64_t seed);

}  // namespace rbfnet
