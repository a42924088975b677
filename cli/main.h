// The command line, as both the native program and Python's console script run it.
#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "rbfnet/interpolation/grid.h"
#include "rbfnet/model/model.h"
#include "rbfnet/table/csv.h"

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

struct ParquetBlock {
  Table table;
  std::vector<Index> rows;  ///< Their numbers in the file.
  double done;              ///< The share of the file that ends with this block.
  std::vector<std::string> notes;
};

/// The jobs that need Python's libraries. Those that write return the bytes of a file.
struct Extensions {
  std::function<std::string(const Model&)> onnx = {};
  std::function<std::string(const Model&, const Matrix& raw, const Matrix& targets,
                            const std::string& format)>
      plot = {};

  /// As "tif", "nc", "png" or "prj". Given no raster, it only checks its libraries and the CRS.
  std::function<std::string(const std::string& format, const std::string& crs, const Raster*)>
      raster = {};

  /// Returns what messages call the sheet, its cells as CSV, and a note or nothing. With no name,
  /// it takes the sheet that has the expected columns.
  std::function<std::tuple<std::string, std::string, std::string>(
      const std::filesystem::path&, const std::string& name, const CsvOptions&)>
      read_sheet = {};

  /// Shows blocks of about so many cells, at least one, for as long as `visit` returns true.
  std::function<void(const std::filesystem::path&, const CsvOptions&, Index cells,
                     const std::function<bool(ParquetBlock)>& visit)>
      read_parquet = {};

  /// What these rows add to the file. Given none, it ends the file, if one was begun.
  std::function<std::string(const Table*)> write_parquet = {};
};

/// Takes the arguments after the program's name, and returns the exit status:
/// 0, 1 for bad data or a failure, 2 for bad usage, 130 after Ctrl-C.
int Main(std::vector<std::string> arguments, const Extensions& extensions = {});

}  // namespace rbfnet::cli
