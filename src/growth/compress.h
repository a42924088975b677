#pragma once

#include "optimize/training.h"

namespace rbfnet {

/// The fewest of a plain network's units, reweighted, that stay within `tolerance` of mean loss
/// from it, on the rows and between them. Nothing if that takes more than `max_units`.
std::optional<Network> Compress(const Training& training, const Network& network,
                                const Sample& rows, double tolerance, Index max_units,
                                std::uint64_t seed);

}  // namespace rbfnet
