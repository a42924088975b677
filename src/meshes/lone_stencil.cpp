#include "meshes/lone_stencil.h"

#include "core/numeric.h"
#include "interpolation/dense_solver.h"

namespace rbfnet {
namespace {

// The patch lies within `reach` of the origin, where the stencil is.
int ExactDegree(const System& patch, double reach, const Partials& partials,
                std::span<const double> weights) {
  const Index axes = patch.sites.cols();
  const Monomials monomials(axes, patch.degree);
  Matrix scaled = patch.sites;
  Scale(scaled.flat(), reach > 0 ? 1 / reach : 1);
  const Matrix at_sites = monomials.Evaluate(scaled);
  Vector misses(monomials.count());
  for (Index t = 0; t < monomials.count(); ++t)
    misses[t] = -std::pow(reach, partials.order()) * Dot(at_sites.Row(t), weights);
  for (Index p = 0; p < partials.size(); ++p)
    AddScaled(1, monomials.Evaluate(Matrix(1, axes), partials[p]).flat(), misses);
  const Index exact =
      std::ranges::find_if_not(misses, [](double miss) { return std::abs(miss) < 1e-6; }) -
      misses.begin();
  int degree = -1;
  while (degree < patch.degree && Monomials::Count(axes, degree + 1) <= exact) ++degree;
  return degree;
}

}  // namespace

// A site's weight is the operator on the interpolant that is one there and zero at the others.
LoneStencil LoneStencil::At(const Context& context, const System& system,
                            std::span<const Neighbor> neighbors, std::span<const double> point,
                            const Partials& partials, double slack) {
  std::vector<Index> rows(neighbors.size());
  std::ranges::transform(neighbors, rows.begin(), &Neighbor::row);
  System patch = system.Take(rows);
  const Index size = patch.size();
  Matrix identity(size, size);
  for (Index n = 0; n < size; ++n) {
    AddScaled(-1, point, patch.sites.Row(n));
    identity(n, n) = 1;
  }
  const Tail tail = Tail::Within(patch.sites, system.degree, slack);
  const Solution cardinal = DenseSolver(context, patch, tail).Solve(context, identity);
  const Matrix parts =
      EvaluateDirectly(context, patch, tail, cardinal, Matrix(1, patch.sites.cols()), partials);
  LoneStencil stencil{Vector(size)};
  for (Index p = 0; p < partials.size(); ++p)
    AddScaled(1, parts.flat().subspan(p * size, size), stencil.weights);
  const double reach = std::sqrt(std::ranges::max(neighbors, {}, &Neighbor::square).square);
  if (cardinal.residual <= kWorstResidual)
    stencil.exact_degree = ExactDegree(patch, reach, partials, stencil.weights);
  return stencil;
}

}  // namespace rbfnet
