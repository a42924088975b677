// Chooses a kernel, its range, the smoothing and the anisotropy, as far as the options leave them
// open.
#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// On a million sites a Matern kernel takes several times as long to solve as the thin plate.
inline constexpr Index kMostForMatern = 200'000;

/// Choices with different kernels, the best first. Their smoothing is one number, a factor on the
/// `variances` of the sites. The first `tied` axes are those of the globe, which share one scale.
std::vector<InterpolationChoice> Tuned(const Context& context, MatrixView sites, MatrixView values,
                                       std::span<const double> variances, Index tied,
                                       const InterpolationOptions& options);

}  // namespace rbfnet
