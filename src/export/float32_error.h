#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet {

/// An estimate, on typical rows, of what float32 costs: the rounding of each input times its
/// slope, and of each term of the sum, which may be far larger than the sum itself.
double Float32Error(const Model& model);

}  // namespace rbfnet
