// Some columns of an interpolant's values, with the choice that they share and its surface.
#pragma once

#include "interpolation/surface.h"

namespace rbfnet {

/// Of each site, with its error counted in.
Vector SmoothingOf(const InterpolationOptions& options, Index sites);

struct Part {
  /// Makes the choices that the checked options leave open, and solves. `positions` are in plain
  /// units, and the first `tied` axes are those of the globe. The columns have gaps in the same
  /// rows.
  static Part Fit(const Context& context, MatrixView positions, MatrixView values,
                  const InterpolationOptions& options, Index tied);

  static Part Restore(MatrixView positions, MatrixView values, const Interpolant::Solved& solved);

  /// After the anisotropy.
  [[nodiscard]] Matrix Inner(MatrixView positions) const;

  InterpolationChoice choice;
  std::vector<Index> rows;  ///< Those that take part.
  Surface surface;
};

}  // namespace rbfnet
