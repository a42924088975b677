// Neighbours at every scale: the points, a random quarter of them, a quarter of those, and so on.
//
// Along survey lines or down holes, a place's nearest points all lie on one line, and say nothing
// of what happens across it. Those of a thinner level reach the next lines.
#pragma once

#include "core/lazy.h"
#include "spatial/neighbors.h"

namespace rbfnet {

/// Borrows the points. Any number of threads may search it.
class Levels {
 public:
  static constexpr Index kThinning = 4;

  struct Search {
    Index count = 1;
    Index level = 0;
    Index own = -1;                       ///< A row to pass over.
    std::span<const char> excluded = {};  ///< Unless empty, a flag for each of more such rows.
  };

  explicit Levels(MatrixView points);

  MatrixView points() const { return points_; }
  Index SizeOf(Index level) const { return points_.rows() >> (2 * level); }

  /// All the rows, in a random order. Each level holds the first so many.
  const std::vector<Index>& order() const { return order_.Get(points_.rows()).rows; }

  const NeighborIndex& all() const { return LevelAt(0).index; }

  /// The median distance from a point to the nearest other, or another quantile.
  double Spacing(Index level, double quantile = 0.5) const;

  /// Nearest first. There are fewer than `count` only if the level has no more.
  void Find(std::span<const double> query, const Search& search,
            std::vector<Neighbor>& found) const;

  /// The same, unless those lie along a line or in a plane, and either do so exactly or have the
  /// query over `aside` of their deviations off it. The farther half then come from thinner levels.
  void FindAround(std::span<const double> query, Search search, double aside,
                  std::vector<Neighbor>& found) const;

 private:
  struct Order {
    explicit Order(Index count);
    std::vector<Index> rows;
  };
  struct Level {
    Level(const Levels& levels, Index level);
    std::vector<Index> rows;  // Empty for the first, which borrows all the points.
    Matrix points;
    NeighborIndex index;
  };
  const Level& LevelAt(Index level) const { return levels_[level].Get(*this, level); }

  MatrixView points_;
  Lazy<Order> order_;
  std::vector<Lazy<Level>> levels_;
};

/// How far a place among the points usually is from the nearest. It is their spacing if they are
/// scattered, and a part of the gap if they lie along lines.
double UsualGap(const Levels& levels);

}  // namespace rbfnet
