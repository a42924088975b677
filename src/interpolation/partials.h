// Which derivatives of a surface are wanted, and those derivatives of its kernel.
//
// With s = r^2 and g the gap from a centre, each derivative of phi(s) is a sum of terms
//
//   factor  phi^(n)(s)  g_a g_b ...
//
// The chain rule takes one along axis k to 2 g_k phi^(n+1), and the product rule drops each g_k.
#pragma once

#include "rbfnet/core/matrix.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet {

/// The axes along which to differentiate: none for the value, and {0, 0} for twice along the first.
using Partial = std::vector<int>;

/// A list of them. Results have a block of rows or columns for each in turn.
class Partials {
 public:
  /// All are of one order. Past the second, only kernels with no scale of their own will do.
  explicit Partials(std::vector<Partial> partials);

  static const Partials& Value();
  static Partials Gradient(Index dimensions);

  /// The lower triangle, by rows.
  static Partials Hessian(Index dimensions);

  Index size() const { return std::ssize(partials_); }
  int order() const { return static_cast<int>(partials_[0].size()); }
  bool IsGradient(Index dimensions) const;
  const Partial& operator[](Index p) const { return partials_[p]; }

  /// For each partial, a block of the kernel's, with a row for each source, at the `targets`, which
  /// have a padded column each.
  void OfKernel(Basis basis, MatrixView sources, MatrixView targets, MutableView blocks) const;

 private:
  struct Term {
    double factor = 1;
    int radial = 0;  // n
    std::vector<int> gaps = {};
  };
  static std::vector<Term> Differentiated(const std::vector<Term>& terms, int axis);

  std::vector<Partial> partials_;
  std::vector<std::vector<Term>> terms_;
};

}  // namespace rbfnet
