#include "interpolation/polynomial.h"

#include "core/numeric.h"
#include "linalg/dense.h"

namespace rbfnet {

Monomials::Monomials(Index dimensions, int degree) : degree_(degree) {
  if (degree >= 0) steps_.push_back({0, 0});
  for (Index first = 0, power = 1; power <= degree; ++power) {
    for (const Index end = count(); first < end; ++first) {
      for (Index axis = steps_[first].axis; axis < dimensions; ++axis)
        steps_.push_back({first, axis});
    }
  }
}

double Monomials::Count(Index dimensions, int degree) {
  double count = degree < 0 ? 0 : 1;
  for (Index n = 1; n <= dimensions; ++n) count = count * (degree + n) / n;
  return count;
}

void Monomials::Evaluate(MatrixView coordinates, MutableView values) const {
  if (count() > 0) Fill(values.Rows(0, 1), 1);
  for (Index t = 1; t < count(); ++t)
    std::ranges::transform(values.Row(steps_[t].from), coordinates.Row(steps_[t].axis),
                           values.Row(t).begin(), std::multiplies<>());
}

Matrix Monomials::Evaluate(MatrixView points, Index axis) const {
  const Matrix coordinates = Transposed(points);
  Matrix values(count(), points.rows());
  Evaluate(coordinates, values);
  if (axis < 0) return values;
  Matrix slopes(count(), points.rows());
  for (Index t = 1; t < count(); ++t) {
    std::ranges::transform(slopes.Row(steps_[t].from), coordinates.Row(steps_[t].axis),
                           slopes.Row(t).begin(), std::multiplies<>());
    if (steps_[t].axis == axis) AddScaled(1, values.Row(steps_[t].from), slopes.Row(t));
  }
  return slopes;
}

// Gram-Schmidt twice over is as orthogonal as rounding allows.
Tail::Tail(MatrixView sites, int degree, std::span<const double> rounding)
    : monomials_(sites.cols(), degree),
      bounds_(Bounds::Of(sites)),
      basis_(0, sites.rows()),
      lower_(count(), count()) {
  double noise = 1e-13;
  for (Index k = 0; k < sites.cols(); ++k)
    noise = std::max(noise, bounds_.Radius(k) > 0 ? 4 * degree * rounding[k] / Radius(k) : 0);
  Matrix values = monomials_.Evaluate(Scaled(sites));
  for (Index t = 0; t < count(); ++t) {
    for (Index n = 0; n < 2 * rank(); ++n) {
      const double along = Dot(basis_.Row(n % rank()), values.Row(t));
      AddScaled(-along, basis_.Row(n % rank()), values.Row(t));
      lower_(t, n % rank()) += along;
    }
    lower_(t, t) = std::sqrt(Dot(values.Row(t), values.Row(t)));
    if (t > 0 && lower_(t, t) <= noise * std::sqrt(sites.rows())) continue;
    Scale(values.Row(t), 1 / lower_(t, t));
    basis_.Append(values.Rows(t, 1));
  }
}

Matrix Tail::Scaled(MatrixView points) const {
  Matrix scaled(points);
  for (Index k = 0; k < points.cols(); ++k) {
    const double middle = bounds_.Middle(k);
    const double radius = Radius(k);
    for (Index i = 0; i < points.rows(); ++i) scaled(i, k) = (points(i, k) - middle) / radius;
  }
  return scaled;
}

Matrix Tail::Remove(MutableView values) const {
  Matrix coefficients(values.rows(), count());
  for (Index o = 0; o < values.rows(); ++o) {
    for (Index t = 0; t < count(); ++t)
      AddScaled(-(coefficients(o, t) = Dot(values.Row(o), basis_.Row(t))), basis_.Row(t),
                values.Row(o));
  }
  linalg::SolveLower(lower_, coefficients, true);
  return coefficients;
}

Matrix Tail::Evaluate(MatrixView coefficients, MatrixView points, Index axis) const {
  const Matrix terms = monomials_.Evaluate(Scaled(points), axis);
  Matrix values(coefficients.rows(), points.rows());
  for (Index o = 0; o < values.rows(); ++o) {
    for (Index t = 0; t < count(); ++t)
      AddScaled(coefficients(o, t) / (axis < 0 ? 1 : Radius(axis)), terms.Row(t), values.Row(o));
  }
  return values;
}

}  // namespace rbfnet
