// Which columns of a table are coordinates, and where they put each row.
#pragma once

#include "cli/command.h"

namespace rbfnet::cli {

/// Reads CSV, or XYZ with no header.
Table ReadPoints(const Arguments& arguments, const Context& context, const std::string& path,
                 std::vector<std::string> expected);

/// Those of --inputs, or of the `others` if that is plain: east first, then north.
std::vector<std::string> CoordinateNames(const Arguments& arguments, const Context& context,
                                         const Table& others);

/// The named columns, every cell a finite number.
Matrix NumbersIn(const Table& table, const std::vector<std::string>& names, std::string_view what);

/// With --lonlat, degrees become kilometres in space, on a sphere. Otherwise they stay as they are.
Matrix Positions(const Arguments& arguments, MatrixView coordinates);

}  // namespace rbfnet::cli
