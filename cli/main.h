// The command line, as both the native program and Python's console script run it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rbfnet/interpolation/grid.h"
#include "rbfnet/model/model.h"

namespace rbfnet::cli {

/// Values on a grid, with all that a map file may hold beside them.
struct Raster {
  Grid grid = {};
  std::vector<std::string> axis_names = {};
  std::vector<bool> dated = {};  ///< Whether each axis counts days since 1970.
  bool lonlat = false;
  std::vector<std::string> names = {};  ///< Of the bands.
  Matrix bands = {};                    ///< A row for each of the grid's centres. NaN is no data.
  Matrix sites = {};
  std::vector<Index> outliers = {};
};

/// The jobs that need Python's libraries. Each returns the bytes of a file.
struct Extensions {
  std::function<std::string(const Model&)> onnx = {};
  std::function<std::string(const Model&, const Matrix& raw, const Matrix& targets,
                            const std::string& format)>
      plot = {};

  /// As "tif", "nc", "png" or "prj". Given no raster, it only checks its libraries and the CRS.
  std::function<std::string(const std::string& format, const std::string& crs, const Raster*)>
      raster = {};
};

/// Takes the arguments after the program's name, and returns the exit status:
/// 0, 1 for bad data or a failure, 2 for bad usage, 130 after Ctrl-C.
int Main(std::vector<std::string> arguments, const Extensions& extensions = {});

}  // namespace rbfnet::cli
