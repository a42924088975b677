// Spikes for what rules leave of a rough target. They ignore every column that has a trend, so the
// model stays monotonic.
#pragma once

#include "growth/sample.h"
#include "validation/validated.h"

namespace rbfnet {

/// As AddSpikes, for a fit under squared loss. `trends` has one for each column.
std::optional<Candidate> AddFreeSpikes(const Training& training, const GrowthSample& sample,
                                       const InputMap& map, const Outputs& outputs,
                                       std::span<const int> trends, std::uint64_t seed,
                                       CrossFit& fit);

}  // namespace rbfnet
