// Tables of points.
#pragma once

#include "cli/axes.h"

namespace rbfnet::cli {

/// Reads CSV, PLY, or XYZ with no header.
Table ReadPoints(const Arguments& arguments, const Context& context, const std::string& key,
                 std::vector<std::string> expected);

/// The survey that the "table" argument names.
struct Points {
  Points(const Arguments& arguments, const Context& context);

  /// The coordinates of a table of queries, read as those of the survey were.
  Table CoordinatesIn(const Table& queries) const;

  /// Positions as columns with the coordinates' names, and with dates spelled out.
  Table AsTable(Matrix positions) const;

  Table table;
  std::vector<std::string>
      normal_names;  ///< Unless empty, the sites and values are a scan's SignedDistances.
  std::vector<std::string> value_names;
  Axes axes;
  Table coordinates;
  Matrix sites;
  Matrix values;  ///< NaN where a cell is empty.
  Vector errors;  ///< Those of --error, if it is given.
};

}  // namespace rbfnet::cli
