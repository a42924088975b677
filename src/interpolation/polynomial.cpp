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

Matrix Monomials::Evaluate(MatrixView points, const Partial& partial) const {
  const Matrix coordinates = Transposed(points);
  Matrix values(count(), points.rows());
  if (partial.empty()) Evaluate(coordinates, values);
  for (Index t = 1; t < count() && !partial.empty(); ++t) {
    std::vector<Index> factors;
    for (Index n = t; n > 0; n = steps_[n].from) factors.push_back(steps_[n].axis);
    double multiple = 1;
    for (const int axis : partial) {
      multiple *= std::ranges::count(factors, axis);
      if (multiple > 0) factors.erase(std::ranges::find(factors, axis));
    }
    const std::span<double> row = values.Row(t);
    std::ranges::fill(row, multiple);
    for (const Index axis : factors)
      std::ranges::transform(row, coordinates.Row(axis), row.begin(), std::multiplies<>());
  }
  return values;
}

namespace {

constexpr double kLeastSlack = 1e-13;

double SlackOfRounding(const Bounds& bounds, int degree, std::span<const double> rounding) {
  double slack = kLeastSlack;
  for (Index k = 0; k < std::ssize(rounding); ++k)
    slack = std::max(slack, bounds.Radius(k) > 0 ? 4 * degree * rounding[k] / bounds.Radius(k) : 0);
  return slack;
}

}  // namespace

Tail::Tail(MatrixView sites, int degree, std::span<const double> rounding)
    : Tail(sites, degree, Bounds::Of(sites), SlackOfRounding(Bounds::Of(sites), degree, rounding)) {
}

Tail Tail::Within(MatrixView sites, int degree, double slack) {
  Bounds cube = Bounds::Of(sites);
  const double radius = cube.Radius(cube.Widest());
  for (Index k = 0; k < sites.cols(); ++k)
    std::tie(cube.low[k], cube.high[k]) =
        std::pair(cube.Middle(k) - radius, cube.Middle(k) + radius);
  return {sites, degree, std::move(cube), slack};
}

// Gram-Schmidt twice over is as orthogonal as rounding allows.
Tail::Tail(MatrixView sites, int degree, Bounds bounds, double slack)
    : monomials_(sites.cols(), degree),
      bounds_(std::move(bounds)),
      basis_(0, sites.rows()),
      lower_(count(), count()) {
  Matrix values = monomials_.Evaluate(Scaled(sites));
  for (Index t = 0; t < count(); ++t) {
    const std::span<double> row = lower_.Row(rank());
    std::ranges::fill(row, 0);
    for (Index n = 0; n < 2 * rank(); ++n) {
      const double along = Dot(basis_.Row(n % rank()), values.Row(t));
      AddScaled(-along, basis_.Row(n % rank()), values.Row(t));
      row[n % rank()] += along;
    }
    row[rank()] = std::sqrt(Dot(values.Row(t), values.Row(t)));
    if (t > 0 && row[rank()] <= slack * std::sqrt(sites.rows())) continue;
    Scale(values.Row(t), 1 / row[rank()]);
    basis_.Append(values.Rows(t, 1));
    kept_.push_back(t);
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
  Matrix on_basis(values.rows(), rank());
  for (Index o = 0; o < values.rows(); ++o) {
    for (Index t = 0; t < rank(); ++t)
      AddScaled(-(on_basis(o, t) = Dot(values.Row(o), basis_.Row(t))), basis_.Row(t),
                values.Row(o));
  }
  return OnMonomials(std::move(on_basis));
}

Matrix Tail::OnMonomials(Matrix on_basis) const {
  linalg::SolveLower(lower_.Rows(0, rank()).Cols(0, rank()), on_basis, true);
  Matrix coefficients(on_basis.rows(), count());
  for (Index t = 0; t < rank(); ++t) Copy(on_basis.Cols(t, 1), coefficients.Cols(kept_[t], 1));
  return coefficients;
}

void Tail::Add(MatrixView coefficients, MatrixView points, const Partials& partials,
               MutableView sums) const {
  const Matrix scaled = Scaled(points);
  const Index outputs = coefficients.rows();
  for (Index p = 0; p < partials.size(); ++p) {
    const Matrix terms = monomials_.Evaluate(scaled, partials[p]);
    Matrix by_term = Transposed(coefficients);
    for (const int axis : partials[p]) Scale(by_term.flat(), 1 / Radius(axis));
    for (Index i = 0; i < points.rows(); ++i) {
      for (Index t = 0; t < count(); ++t)
        AddScaled(terms(t, i), by_term.Row(t), sums.Row(i).subspan(p * outputs));
    }
  }
}

}  // namespace rbfnet
