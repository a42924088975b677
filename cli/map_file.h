// Where a grid goes, by the suffix of its name.
#pragma once

#include "cli/command.h"

namespace rbfnet::cli {

class MapFile {
 public:
  /// Nothing, if the name is that of a table.
  /// @throws Error now, rather than after the solve, if it could not be written.
  static std::optional<MapFile> For(const Arguments& arguments, const Context& context,
                                    const std::string& path);

  /// @throws InvalidOption if the format cannot hold such a grid.
  void Check(const Grid& grid, Index values) const;

  void Write(const Raster& raster) const;

 private:
  MapFile(const Arguments& arguments, std::string path);

  decltype(Extensions::raster) extension_;
  std::string path_;
  std::string format_;
  std::string crs_;  // Empty if there is none.
};

}  // namespace rbfnet::cli
