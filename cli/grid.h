// A grid of square cells, with values at their centres.
#pragma once

#include "cli/command.h"

namespace rbfnet::cli {

struct Grid {
  double west = 0;  ///< These two are outer edges.
  double south = 0;
  double cell = 1;
  Index columns = 0;
  Index rows = 0;

  /// From --cell and --bounds; without bounds, whole cells around the `points`.
  static Grid From(const Arguments& arguments, const Context& context, MatrixView points);

  /// Row by row from the north, each from the west.
  Matrix Centers() const;

  /// As an ESRI ASCII grid. NaN is no data.
  void Write(std::span<const double> values, const std::string& path) const;
};

}  // namespace rbfnet::cli
