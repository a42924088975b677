#pragma once

#include "core/names.h"
#include "rbfnet/meshes/isosurface.h"

namespace rbfnet {

inline constexpr Names<IsosurfaceOptions::Close, 3> kCloseNames = {{"below", "above", "none"}};

}  // namespace rbfnet
