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
  int level = 0;
  Span children = {};

  // Boxes whose sources act on this one's targets. A box can be far from another if one of its own
  // size fits between.
  std::vector<int> near = {};         ///< Leaves that meet this leaf point by point.
  std::vector<int> far = {};          ///< Of this size.
  std::vector<int> far_smaller = {};  ///< Smaller than this leaf.
  std::vector<int> far_larger = {};   ///< Leaves larger than this box.

  bool seen_from_afar = false;  ///< Whether some box lists it as far, or far and smaller.

  bool leaf() const { return children.count == 0; }
};

struct BoxTree {
  /// Where it pays to stop working point by point.
  struct Limits {
    Index leaf;    ///< A box with more sources or targets is split.
    double pairs;  ///< Boxes of one size stay near unless they have more pairs of points.
    double nodes;  ///< A smaller box stays near a leaf unless it has more points.
  };

  BoxTree(MatrixView source_points, MatrixView target_points, Limits limits);

  std::vector<Box> boxes;  ///< Level by level, from the root.
  std::vector<Span> levels;

  /// The points, reordered so that each box's are together, and where each came from.
  Matrix sources;
  Matrix targets;
  std::vector<Index> source_rows;
  std::vector<Index> target_rows;
};

}  // namespace rbfnet
