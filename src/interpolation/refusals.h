// Why some sites cannot be fitted, and what would mend it.
#pragma once

#include "interpolation/sites.h"

namespace rbfnet {

/// `tail` was made with this `rounding`.
/// @throws IllPosed, with the shape that the sites lie on, unless it has full rank.
void RequireFullRank(const System& system, const Tail& tail, std::span<const double> rounding);

/// The same if only the rounding of single precision, or of a few decimals, keeps the sites off
/// such a shape. The polynomial would take its slope across it from that rounding.
void RequireMoreThanRounding(const Sites& sites);

/// Explains a residual that is too large. `values` are the merged ones.
[[noreturn]] void FailToFit(const Sites& sites, MatrixView values, double residual);

}  // namespace rbfnet
