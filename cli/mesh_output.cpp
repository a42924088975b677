#include "cli/mesh_output.h"

#include "core/fail.h"
#include "interpolation/checks.h"
#include "meshes/names.h"
#include "rbfnet/io/mesh_file.h"

namespace rbfnet::cli {

std::optional<IsosurfaceOptions> MeshOptionsFrom(const Arguments& arguments,
                                                 const std::string& output) {
  if (!IsMeshName(output)) {
    for (const char* option : {"--iso", "--close"}) {
      if (arguments.Has(option))
        Fail<InvalidOption>("{} is for a mesh; pass -o FILE.ply or -o FILE.obj", option);
    }
    return {};
  }
  if (!arguments.Has("--cell"))
    Fail<InvalidOption>("a mesh needs --cell SIZE, which is about that of its triangles");
  for (const char* option : {"--std", "--crs", "--max-distance", "--keep"}) {
    if (arguments.Has(option))
      Fail<InvalidOption>("{} is for a grid or a table, and not for a mesh", option);
  }
  IsosurfaceOptions options{
      .cell = CheckedCells(NumbersOf(arguments, "--cell"), 3),
      .level = arguments.Number("--iso", -1e300, 1e300).value_or(0),
      .close = kCloseNames.Parse("--close", arguments.TextOr("--close", "below"))};
  if (arguments.Has("--bounds"))
    options.bounds = CheckedBounds(NumbersOf(arguments, "--bounds"), 3, arguments.Has("--lonlat"));
  return options;
}

}  // namespace rbfnet::cli
