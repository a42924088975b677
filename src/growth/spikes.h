// The last recipe, which adds spikes to what the others made.
//
// One solve gives them two sets of weights: for the targets, and for what the smooth network left
// of them. The held rows then blend three networks: the smooth one, the spikes alone, and the
// smooth one with its residual mended.
#pragma once

#include "growth/spike_plan.h"
#include "validation/validated.h"

namespace rbfnet {

/// Adds spikes to the network and to each twin, where the held rows show that they pay. Returns how
/// they did, or nothing if the table, the options or the time left no room to try.
std::optional<Candidate> AddSpikes(const Training& training, const GrowthSample& sample,
                                   const SpikePlan& plan, const Outputs& outputs,
                                   const FitOptions& options, CrossFit& fit);

}  // namespace rbfnet
