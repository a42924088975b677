// A linear model that keeps to the trends, in a form that can be added to rules.
#pragma once

#include "growth/sample.h"

namespace rbfnet {

/// Fitted on some of the `rows`, which are the sample's or a fold's. A slope that runs against its
/// column's trend is dropped.
Network FitTrendLine(const Training& training, const GrowthSample& sample, const Sample& rows,
                     const InputMap& map, std::span<const int> trends);

}  // namespace rbfnet
