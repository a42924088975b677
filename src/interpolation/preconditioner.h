// A sparse inverse Cholesky factor of the kernel (Faul, Goodsell and Powell 2005;
// Schafer, Katzfuss and Owhadi 2021). With the sites in coarse-first order, each
// one's row is itself less its interpolant from its nearest earlier sites.
#pragma once

#include "interpolation/dense_solver.h"

namespace rbfnet {

class Preconditioner {
 public:
  /// These first sites are solved exactly.
  static constexpr Index kCoarseSites = 256;

  /// @throws IllPosed if some site's neighbours give no sound system.
  Preconditioner(const Context& context, const System& system);
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  ~Preconditioner() = default;

  static Index NeighborCount(const System& system);

  /// Coefficients that nearly interpolate `values`, and that polynomials do not see.
  Vector operator()(const Context& context, std::span<const double> values) const;

 private:
  class RowBuilder;

  System coarse_;
  Tail coarse_tail_;
  std::unique_ptr<DenseSolver> coarse_solver_;
  BasicMatrix<int> columns_;  // For each site, its neighbours and then itself.
  Matrix weights_;
};

}  // namespace rbfnet
