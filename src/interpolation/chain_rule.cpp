#include "interpolation/chain_rule.h"

#include "core/numeric.h"
#include "linalg/dense.h"

namespace rbfnet {

Matrix ChainRule::Jacobian(std::span<const double> point) const {
  const Matrix& anisotropy = part_.choice.options.anisotropy;
  if (!globe_) return anisotropy;
  return anisotropy.empty() ? globe_->Jacobian(point)
                            : linalg::Product(anisotropy, globe_->Jacobian(point));
}

Matrix ChainRule::Gradients(const Context& context, MatrixView points, MatrixView inner) const {
  const Index outputs = part_.choice.columns;
  const Index axes = points.cols();
  const Matrix by_inner = part_.surface.Evaluate(context, inner, Partials::Gradient(inner.cols()));
  Matrix gradients(points.rows(), outputs * axes);
  Matrix jacobian;
  for (Index i = 0; i < points.rows(); ++i) {
    if (globe_ || i == 0) jacobian = Jacobian(points.Row(i));
    for (Index k = 0; k < inner.cols(); ++k) {
      for (Index o = 0; o < outputs; ++o) {
        if (plain()) {
          gradients(i, o * axes + k) = by_inner(i, k * outputs + o);
        } else {
          AddScaled(by_inner(i, k * outputs + o), jacobian.Row(k),
                    gradients.Row(i).subspan(o * axes));
        }
      }
    }
  }
  return gradients;
}

// The Jacobian changes over the globe as sines do, so a central difference has ten good digits.
void ChainRule::AddBending(std::span<const double> point, MatrixView gradients,
                           MutableView hessians) const {
  constexpr double kStep = 0x1p-10;
  const Index axes = std::ssize(point);
  for (Index angle = 0; angle < 2; ++angle) {
    Vector ahead(std::from_range, point);
    Vector behind = ahead;
    const double limit = angle == 1 ? 90 : kInfinity;
    ahead[angle] = std::min(ahead[angle] + kStep, limit);
    behind[angle] = std::max(behind[angle] - kStep, -limit);
    Matrix change = Jacobian(ahead);
    AddScaled(-1, Jacobian(behind).flat(), change.flat());
    linalg::AddProduct(linalg::Transpose(gradients), change, hessians.Cols(angle * axes, axes),
                       1 / (ahead[angle] - behind[angle]));
  }
}

Matrix ChainRule::Hessians(const Context& context, MatrixView points, MatrixView inner) const {
  const Index outputs = part_.choice.columns;
  const Index axes = points.cols();
  const Partials partials = Partials::Hessian(inner.cols());
  const Matrix by_inner = part_.surface.Evaluate(context, inner, partials);
  const Matrix gradients =
      globe_ ? part_.surface.Evaluate(context, inner, Partials::Gradient(inner.cols())) : Matrix();
  Matrix hessians(points.rows(), outputs * axes * axes);
  Matrix square(inner.cols(), inner.cols());
  Matrix jacobian;
  for (Index i = 0; i < points.rows(); ++i) {
    if (globe_ || i == 0) jacobian = Jacobian(points.Row(i));
    for (Index o = 0; o < outputs; ++o) {
      for (Index p = 0; p < partials.size(); ++p)
        square(partials[p][0], partials[p][1]) = square(partials[p][1], partials[p][0]) =
            by_inner(i, p * outputs + o);
      const MutableView own(&hessians(i, o * axes * axes), axes, axes);
      if (plain()) {
        Copy(square, own);
      } else {
        linalg::AddProduct(linalg::Transpose(jacobian), linalg::Product(square, jacobian), own);
      }
    }
    if (globe_)
      AddBending(points.Row(i), {&gradients(i, 0), inner.cols(), outputs},
                 {&hessians(i, 0), outputs, axes * axes});
  }
  return hessians;
}

}  // namespace rbfnet
