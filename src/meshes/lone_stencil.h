// A stencil the slow way, for neighbours that do not settle every monomial.
#pragma once

#include "interpolation/system.h"
#include "spatial/neighbors.h"

namespace rbfnet {

struct LoneStencil {
  /// For the sum of the `partials`. Monomials that the others give to within `slack` are left out.
  static LoneStencil At(const Context& context, const System& system,
                        std::span<const Neighbor> neighbors, std::span<const double> point,
                        const Partials& partials, double slack);

  Vector weights;
  int exact_degree = -1;  ///< Of the polynomials that all come out right; -1 if the solve failed.
};

}  // namespace rbfnet
