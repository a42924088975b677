// A solved surface at many points, by fast sums that are checked by direct ones.
#pragma once

#include "interpolation/sites.h"

namespace rbfnet {

/// As EvaluateDirectly. `values` are those that were fitted, and the error is within the fit's own
/// tolerance of their range, or the `roughness` if that is more. That of a derivative is 30 times
/// as much for each order.
Matrix EvaluateSolution(const Context& context, const Sites& sites, const Solution& solution,
                        MatrixView values, MatrixView points, const Partials& partials,
                        double roughness);

}  // namespace rbfnet
