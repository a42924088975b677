// The triangles of marching cubes (Lorensen and Cline 1987), worked out rather than tabulated.
#pragma once

#include <array>
#include <span>

namespace rbfnet {

/// Bit k of a corner says whether it is at the far end of axis k. An edge runs from its corner
/// along its axis.
struct CubeEdge {
  unsigned corner = 0;
  unsigned axis = 0;
  bool operator==(const CubeEdge&) const = default;
};

using CubeTriangle = std::array<CubeEdge, 3>;

/// The corners of the face at one `end` of an axis, as bits.
unsigned CornersOfFace(unsigned axis, unsigned end);

/// For a cube whose corners `below` the level are these bits. Cubes always agree on the face that
/// they share, so the surface has no holes.
std::span<const CubeTriangle> TrianglesOfCube(unsigned below);

}  // namespace rbfnet
