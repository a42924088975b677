// From a trained network to a model that can say how far to trust it.
#pragma once

#include "training/trained.h"

namespace rbfnet {

Model Assemble(const Context& context, const Encoder& encoder, Outputs outputs,
               const RowSource& rows, const Trained& trained,
               std::map<std::string, std::string> options, std::uint64_t seed);

}  // namespace rbfnet
