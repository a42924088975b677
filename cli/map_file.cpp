#include "cli/map_file.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

// As an ESRI ASCII grid.
void WriteAscii(const Grid& grid, std::span<const double> values,
                const std::filesystem::path& path) {
  const auto [west, cell, columns] = grid.axes[0];
  const Index rows = grid.axes[1].count;
  // The customary marker is also a depth in a trench, so it gives way to any value near it.
  double no_data = -9999;
  while (no_data > -1e30 &&
         std::ranges::any_of(values, [&](double value) { return value < no_data + 1; }))
    no_data = 10 * no_data - 9;
  OutputFile file(path);
  // Its decimal point tells GDAL that the cells are not integers.
  file.Write(Format(
      "ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value {:.1f}\n", columns,
      rows, NumberText(west), NumberText(grid.axes[1].low), NumberText(cell), no_data));
  Vector line(columns);
  for (Index row = 0; row < rows; ++row) {
    std::ranges::replace_copy_if(
        values.subspan(row * columns, columns), line.begin(),
        [](double value) { return std::isnan(value); }, no_data);
    file.Write(Join(line, " ") + "\n");
  }
  file.Commit();
}

}  // namespace

MapFile::MapFile(const Arguments& arguments, std::string path)
    : extension_(arguments.extensions.raster),
      path_(std::move(path)),
      format_(SuffixOf(path_) == ".tiff" ? "tif" : SuffixOf(path_).substr(1)),
      crs_(arguments.TextOr("--crs", arguments.Has("--lonlat") ? "EPSG:4326" : "")) {}

std::optional<MapFile> MapFile::For(const Arguments& arguments, const Context& context,
                                    const std::string& path) {
  const auto suffixes = {".asc", ".tif", ".tiff", ".nc", ".png"};
  if (!std::ranges::contains(suffixes, SuffixOf(path))) {
    if (arguments.Has("--crs")) Fail<InvalidOption>("--crs needs an output in .tif, .nc or .asc");
    return {};
  }
  if (!arguments.Has("--cell")) Fail<InvalidOption>("a {} file needs --cell", SuffixOf(path));
  MapFile file(arguments, path);
  const bool ascii = file.format_ == "asc";
  if (ascii && file.crs_.empty()) return file;
  try {
    if (!file.extension_) {
      Fail<InvalidOption>(
          "a {} file needs Python's libraries: pip install 'rbfnet[geo]', and use the rbfnet "
          "command that it installs",
          ascii ? ".prj" : SuffixOf(path));
    }
    file.extension_(ascii ? "prj" : file.format_, file.crs_, nullptr);
  } catch (const Error& error) {
    // The grid is of use without the system that --lonlat implies.
    if (!ascii || arguments.Has("--crs")) throw;
    context.Note(Format("the grid has no .prj file: {}", error.what()));
    file.crs_.clear();
  }
  return file;
}

void MapFile::Check(const Grid& grid, Index values) const {
  if (format_ != "nc" && grid.axes.size() != 2) {
    Fail<InvalidOption>("a .{} grid needs two coordinates, not {}; pass --inputs X,Y, or write .nc",
                        format_, grid.axes.size());
  }
  if (format_ == "asc" && (values > 1 || grid.axes[0].cell != grid.axes[1].cell))
    Fail<InvalidOption>("a .asc grid holds one value in square cells; write .tif or .nc");
}

void MapFile::Write(const Raster& raster) const {
  if (format_ != "asc") {
    WriteFile(path_, extension_(format_, crs_, &raster));
    return;
  }
  const Matrix bands = Transposed(raster.bands);
  for (Index band = 0; band < bands.rows(); ++band) {
    std::filesystem::path path = path_;
    if (band > 0) path.replace_filename(path.stem().string() + "_std" + path.extension().string());
    WriteAscii(raster.grid, bands.Row(band), path);
    if (!crs_.empty()) WriteFile(path.replace_extension(".prj"), extension_("prj", crs_, &raster));
  }
}

}  // namespace rbfnet::cli
