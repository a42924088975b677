// A regular grid of one to three dimensions, with values at the centres of its cells.
#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

struct Grid {
  struct Axis {
    double low = 0;  ///< The outer edge.
    double cell = 1;
    Index count = 0;

    double Center(Index n) const { return low + (static_cast<double>(n) + 0.5) * cell; }
  };

  /// `cells` has one size for all the axes, or one for each. `bounds` are the outer edges, all the
  /// low ones first; if empty, whole cells lie around the `sites`. With `lonlat` the grid goes the
  /// short way round, as from 175 to 185, and stops at the poles.
  /// @throws InvalidOption, TooLarge.
  static Grid Around(MatrixView sites, std::span<const double> cells, Vector bounds, bool lonlat,
                     const Context& context = Context());

  /// As a raster lists them: from the west, in rows from the north, in layers from the lowest.
  [[nodiscard]] Matrix Centers() const;

  std::vector<Axis> axes;
};

/// A surface at some points, with NaN at those that are left blank.
struct Mapped {
  Matrix values;
  Matrix errors;  ///< Standard errors, if they were asked for.
  Index far = 0;  ///< How many points are far from the data.
};

struct MapOptions {
  bool errors = false;
  bool blank_far = true;
  std::optional<double> max_distance = {};  ///< If unset, far is a Remoteness over one.
};

[[nodiscard]] Mapped MapSurface(const Interpolant& surface, MatrixView points,
                                const MapOptions& options = {}, const Context& context = Context());

}  // namespace rbfnet
