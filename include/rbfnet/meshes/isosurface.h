// The surface on which an interpolant of three coordinates takes some value, as triangles.
#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

struct Mesh {
  Matrix vertices = {0, 3};
  BasicMatrix<Index> triangles = {0, 3};  ///< Anticlockwise, seen from the higher values.
};

struct IsosurfaceOptions {
  /// Which side of the surface is the solid that the bounds' faces close, where they cut it.
  enum class Close { kBelow, kAbove, kNone };

  Vector cell;  ///< One size, or one for each axis. It shrinks a little, to fit the bounds.
  double level = 0;

  /// The three low edges and then the high ones. If empty they are the sites' own, with a margin
  /// for a scan.
  Vector bounds = {};
  Close close = Close::kBelow;
};

/// Its cost grows with the surface's area. It finds every part that passes between neighbouring
/// sites, and any other that is wider than a sixteenth of the bounds.
/// @throws InvalidOption, TooLarge.
[[nodiscard]] Mesh Isosurface(const Interpolant& field, const IsosurfaceOptions& options,
                              const Context& context = Context());

}  // namespace rbfnet
