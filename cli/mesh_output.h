// The options of `interpolate` that ask for a mesh.
#pragma once

#include "cli/command.h"
#include "rbfnet/meshes/isosurface.h"

namespace rbfnet::cli {

/// Nothing, unless the output is a mesh.
/// @throws InvalidOption now, rather than after the solve, if the options do not go together.
std::optional<IsosurfaceOptions> MeshOptionsFrom(const Arguments& arguments,
                                                 const std::string& output);

}  // namespace rbfnet::cli
