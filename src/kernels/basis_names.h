#pragma once

#include "core/names.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet {

inline constexpr Names<Basis, 12> kBasisNames{
    {"gaussian", "matern1_2", "matern3_2", "matern5_2", "inverse_multiquadric", "inverse_quadratic",
     "wendland", "multiquadric", "linear", "thin_plate_spline", "cubic", "quintic"}};

}  // namespace rbfnet
