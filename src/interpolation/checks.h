// What is refused before any work starts.
#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// Fills in the defaults.
/// @throws InvalidOption, InvalidData
InterpolationOptions CheckedOptions(const Context& context, MatrixView sites,
                                    InterpolationOptions options);

/// @throws InvalidData at the first row that holds NaN or an infinity.
void RequireFinite(MatrixView matrix, std::string_view what);

}  // namespace rbfnet
