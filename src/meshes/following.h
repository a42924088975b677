// Finds the cells that a surface crosses, without visiting the rest.
//
// A field is cheap only in large batches, and to creep along the surface would take many small
// ones. So it is found first in large cells, whose halves seed the search in the next size.
#pragma once

#include "meshes/lattice.h"
#include "rbfnet/meshes/isosurface.h"

namespace rbfnet {

struct CrossedCell {
  Place place;     ///< A closed surface also crosses cells just outside the lattice.
  unsigned below;  ///< Its corners that are under the level, as bits.
};

/// `seeds` are points that the surface may pass near.
std::vector<CrossedCell> FollowSurface(const Context& context, Lattice& lattice, MatrixView seeds,
                                       IsosurfaceOptions::Close close);

}  // namespace rbfnet
