// Bad points: a marker for no data, or a spike that its neighbours give no hint of.
#pragma once

#include "interpolation/sites.h"

namespace rbfnet {

/// The rows of one column that hold a marker such as -9999, far from all its other values.
std::vector<Index> MarkerRows(std::span<const double> values);

/// The rows that the `sites`' kernel misses by far more than it does the rows around them. A real
/// peak or a cliff makes its neighbours hard to predict too, and so stays. With them comes the sum
/// of their square misfits.
std::pair<std::vector<Index>, double> SpikeRows(const Context& context, const Sites& sites,
                                                MatrixView values);

}  // namespace rbfnet
