#pragma once

#include "cli/points.h"
#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet::cli {

/// A few lines on what was chosen for a column of values, its error, and the points set aside.
std::string ChoiceText(const Points& points, const Interpolant& surface, Index column);

}  // namespace rbfnet::cli
