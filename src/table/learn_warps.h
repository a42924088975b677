// Scales on which a wild cell or a heavy tail does no harm.
#pragma once

#include "rbfnet/table/input_map.h"

namespace rbfnet {

enum class Warping {
  kClamp,  ///< Numbers stay as they are, up to one range's length beyond their ordinary values.
  kRanks,  ///< Those of a skewed column also move toward their ranks.
};

/// The map with a warp for each number that varies. `raw` is a fair sample of the raw rows.
InputMap WithWarps(const Context& context, const InputMap& map, MatrixView raw, Warping warping);

}  // namespace rbfnet
