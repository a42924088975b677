// Scales on which a wild cell or a heavy tail does no harm.
#pragma once

#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// If more than a few rows have the values, they may be a setting of an experiment, and are wild
/// only if they stand much farther off, as -9999 does.
struct Wildness {
  double few_rows = 0.02;     ///< As a share.
  double sentinel_gap = 300;  ///< In ranges of the rest.
};

/// The least and the greatest of some sorted values, but for those that a wide gap sets apart.
std::pair<double, double> TameRange(const Vector& sorted, Wildness wildness);

enum class Warping {
  kClamp,  ///< Numbers stay as they are, up to one range's length beyond their ordinary values.
  kRanks,  ///< Those of a skewed column also move toward their ranks.
};

/// The map with a warp for each number that varies. `raw` is a fair sample of the raw rows.
InputMap WithWarps(const Context& context, const InputMap& map, MatrixView raw, Warping warping);

/// For a model that takes no warps. A wild cell drags a column's mean so far that the other values
/// would lose their digits beside it, so such a column is centred, and filled, by its median.
InputMap WithTameCenters(const InputMap& map, MatrixView raw);

}  // namespace rbfnet
