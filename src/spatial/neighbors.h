#pragma once

#include <limits>
#include <memory>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

struct Neighbor {
  double square = 0;  ///< Of its distance.
  Index row = 0;
};

/// A k-d tree on borrowed points. Any number of threads may search it.
class NeighborIndex {
 public:
  explicit NeighborIndex(MatrixView points);

  /// Replaces `found` with the `count` nearest among the rows before `limit`, nearest first.
  void Find(std::span<const double> query, Index count, std::vector<Neighbor>& found,
            Index limit = std::numeric_limits<Index>::max()) const;

  struct Tree;

 private:
  std::shared_ptr<const Tree> tree_;
};

}  // namespace rbfnet
