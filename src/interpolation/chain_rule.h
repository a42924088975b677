// A part's derivatives, taken back through its anisotropy and the globe to the user's coordinates.
#pragma once

#include "interpolation/globe.h"
#include "interpolation/part.h"

namespace rbfnet {

/// Borrows both. Its results are those of Interpolant; `inner` are the points as the surface has
/// them.
class ChainRule {
 public:
  ChainRule(const Part& part, const std::optional<Globe>& globe) : part_(part), globe_(globe) {}

  [[nodiscard]] Matrix Gradients(const Context& context, MatrixView points, MatrixView inner) const;
  [[nodiscard]] Matrix Hessians(const Context& context, MatrixView points, MatrixView inner) const;

 private:
  bool plain() const { return !globe_ && part_.choice.options.anisotropy.empty(); }

  // Of the inner coordinates (rows) by the user's.
  Matrix Jacobian(std::span<const double> point) const;
  void AddBending(std::span<const double> point, MatrixView gradients, MutableView hessians) const;

  const Part& part_;
  const std::optional<Globe>& globe_;
};

}  // namespace rbfnet
