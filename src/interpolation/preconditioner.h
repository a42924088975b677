// A sparse inverse Cholesky factor of the kernel (Faul, Goodsell and Powell 2005; Schafer, Katzfuss
// and Owhadi 2021). With the sites in coarse-first order, each one's row is itself less its
// interpolant from some earlier sites, over the deviation of that error.
//
// Sites are taken in compact groups, which share their earlier sites and one factorisation. So
// each has hundreds of neighbours, near and far, for the usual price of a few dozen.
#pragma once

#include "interpolation/system.h"

namespace rbfnet {

class Preconditioner {
 public:
  /// The sites must be in CoarseFirstOrder, from a first block of this size.
  static constexpr Index kFirstBlock = 64;

  /// It takes the kernel to have this much more smoothing, and so leaves finer detail alone.
  /// @throws IllPosed if some group's neighbours give no sound system.
  Preconditioner(const Context& context, const System& system, double ridge);

  struct Price {
    double cost;  ///< In the unit of CostOfPair.
    double bytes;
  };
  static Price PricePerSite(const System& system);

  /// For each row of `values`, coefficients that nearly interpolate it, and that polynomials do not
  /// see.
  Matrix operator()(const Context& context, MatrixView values) const;

 private:
  struct Group {
    std::vector<Index> sites;  // In order, so the members come last.
    Matrix weights;            // On each of those, with a padded column for each member.
  };
  std::vector<Group> groups_;
};

}  // namespace rbfnet
