// An adaptive tree of cubes over sources and targets in one to three dimensions,
// with the lists of which boxes act on which in a fast multipole method.
#pragma once

#include <array>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

struct Span {
  Index first = 0;
  Index count = 0;
};

struct Box {
  std::array<double, 3> center = {};
  double radius = 0;  ///< Half its side.
  Span sources = {};
  Span targets = {};
  Span children = {};

  // Boxes whose sources act on this one's targets. A box is far from another if one of its own size
  // fits between.
  std::vector<int> near = {};         ///< Leaves that touch this leaf.
  std::vector<int> far = {};          ///< Of this size.
  std::vector<int> far_smaller = {};  ///< Smaller than this leaf.
  std::vector<int> far_larger = {};   ///< Leaves larger than this box.

  bool leaf() const { return children.count == 0; }
};

struct BoxTree {
  /// Splits every box that holds more than `leaf_size` sources or targets.
  BoxTree(MatrixView source_points, MatrixView target_points, Index leaf_size);

  std::vector<Box> boxes;  ///< Level by level, from the root.
  std::vector<Span> levels;

  /// The points, reordered so that each box's are together, and where each came from.
  Matrix sources;
  Matrix targets;
  std::vector<Index> source_rows;
  std::vector<Index> target_rows;
};

}  // namespace rbfnet
