#pragma once

#include "placement/point_cloud.h"
#include "rbfnet/centers/clustering.h"

namespace rbfnet {

/// Moves each centre to the mean of its points until none changes sides. A
/// centre with no points restarts at the point that is worst served.
Clusters RunLloyd(const Context& context, const PointCloud& cloud, MatrixView points,
                  std::span<const double> weights, Matrix centers, int max_passes);

}  // namespace rbfnet
