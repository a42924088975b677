// Tables of points, and where their coordinates put each row.
#pragma once

#include "cli/command.h"

namespace rbfnet::cli {

/// Reads CSV, or XYZ with no header.
Table ReadPoints(const Arguments& arguments, const Context& context, const std::string& path,
                 std::vector<std::string> expected);

/// The named columns, every cell a finite number.
Matrix NumbersIn(const Table& table, const std::vector<std::string>& names, std::string_view what);

/// With --lonlat, degrees become kilometres in space, on a sphere. Otherwise they stay as they are.
Matrix Positions(const Arguments& arguments, MatrixView coordinates);

}  // namespace rbfnet::cli
