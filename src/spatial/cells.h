// Cuts space into cells, and lists the units that can matter in each. A list
// depends on the cell alone, so no row's result depends on the rows beside it.
#pragma once

#include <optional>

#include "spatial/ordering.h"

namespace rbfnet {

/// A unit matters to a point up to this r^2: outright, or beyond that of the nearest unit.
struct Cutoff {
  double square = 0;
  bool beyond_nearest = false;
};

/// The leaves of a k-d tree on the centres, and one more cell for all that lies outside it.
class Cells {
 public:
  /// Nothing unless the units are many and narrow, in few dimensions.
  static std::optional<Cells> Build(MatrixView centers, MatrixView widths, Cutoff cutoff);

  Index count() const { return std::ssize(lists_); }
  Index Locate(std::span<const double> point) const;

  /// In ascending order, and never empty.
  std::span<const Index> UnitsOf(Index cell) const { return lists_[cell]; }

  /// The rows of each cell, in order. `read(first, count)` gives some of the points.
  std::vector<std::vector<Index>> Group(const Context& context, Index rows,
                                        const std::function<Matrix(Index, Index)>& read) const;
  std::vector<std::vector<Index>> Group(const Context& context, MatrixView points) const;

 private:
  class Builder;

  struct Node {
    Index axis = -1;  // A leaf has none.
    double split = 0;
    Index next = 0;  // A leaf's cell, or the upper child. The lower one follows its parent.
  };

  Bounds bounds_;
  std::vector<Node> nodes_;
  std::vector<std::vector<Index>> lists_;
};

}  // namespace rbfnet
