// Places centres where the inputs are dense: the first phase of Moody and
// Darken (1989). Targets play no part, so a small region where the target is
// hard may get too few centres; growth, the default of Fit, addresses that.
#pragma once

#include <cstdint>

#include "rbfnet/core/context.h"
#include "rbfnet/core/matrix.h"

namespace rbfnet {

struct ClusterOptions {
  /// An upper bound: there are never more centres than distinct points.
  Index center_count = 100;

  /// The output weights make up for rough centres, so few passes are needed.
  int max_passes = 20;

  std::uint64_t seed = 0;
};

struct Clusters {
  Matrix centers;         ///< One row for each centre, all distinct.
  double distortion = 0;  ///< Mean squared distance to the nearest centre, at the last pass.
};

/// The first `limit` distinct rows. Of shuffled points, these are Broomhead and Lowe's sample.
[[nodiscard]] Matrix DistinctRows(MatrixView points, Index limit);

// Each of these takes a positive weight for each point, and O(points centres
// inputs) time a pass. The result depends on the seed but not on the threads.

/// Lloyd passes from a k-means++ start.
[[nodiscard]] Clusters FitKMeans(const Context& context, MatrixView points,
                                 std::span<const double> weights,
                                 const ClusterOptions& options = {});

/// Lloyd passes from random points (Linde, Buzo and Gray 1980).
[[nodiscard]] Clusters FitLbg(const Context& context, MatrixView points,
                              std::span<const double> weights, const ClusterOptions& options = {});

/// LBG, then the least useful centre jumps to the one with most error, for as
/// long as that lowers the distortion (Fritzke 1997).
[[nodiscard]] Clusters FitLbgU(const Context& context, MatrixView points,
                               std::span<const double> weights, const ClusterOptions& options = {});

}  // namespace rbfnet
