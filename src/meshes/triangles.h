#pragma once

#include "meshes/following.h"

namespace rbfnet {

/// The mesh through these cells, with each vertex on the surface.
Mesh TrianglesThrough(const Lattice& lattice, std::span<const CrossedCell> cells);

}  // namespace rbfnet
