#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// Settles automatic smoothing and epsilon by leave-one-out error: exactly for
/// few sites, and for many at a sample of them, each from its nearest hundred.
InterpolationOptions Tuned(const Context& context, MatrixView sites, MatrixView values,
                           InterpolationOptions options);

}  // namespace rbfnet
