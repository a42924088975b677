// Orders in which to visit points.
#pragma once

#include "rbfnet/core/context.h"

namespace rbfnet {

struct Bounds {
  Vector low;
  Vector high;

  static Bounds Of(MatrixView points);
  double Middle(Index k) const { return low[k] / 2 + high[k] / 2; }
  double Radius(Index k) const { return high[k] / 2 - low[k] / 2; }
  Index Widest() const;
};

/// Neighbours in space come near each other, which suits the cache.
std::vector<Index> SpatialOrder(MatrixView points);

/// Every prefix is spread evenly over the points' region, as in farthest-first
/// order. Within each block of [first 2^n, first 2^(n+1)), any aligned run of a power of two is
/// compact.
std::vector<Index> CoarseFirstOrder(const Context& context, MatrixView points, Index first);

}  // namespace rbfnet
