// What is refused before any work starts.
#pragma once

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// @throws InvalidData unless the shapes agree, and every number is finite or a gap that is
/// allowed.
void CheckData(MatrixView sites, MatrixView values, const InterpolationOptions& options);

/// Fills in the defaults, unless they depend on a kernel that is still to be chosen.
/// @throws InvalidOption
InterpolationOptions CheckedOptions(const Context& context, MatrixView sites,
                                    InterpolationOptions options);

/// @throws InvalidData if the sites, or the neighbours, are too few for the polynomial.
void CheckCount(const InterpolationOptions& options, MatrixView sites);

/// @throws InvalidData at the first row that holds NaN or an infinity.
void RequireFinite(MatrixView matrix, std::string_view what);

/// A size for each axis, from one for all or one for each.
Vector CheckedCells(std::span<const double> cells, Index axes);

/// The low edges and then the high ones. With `lonlat`, east comes out beyond west.
Vector CheckedBounds(Vector bounds, Index axes, bool lonlat);

}  // namespace rbfnet
