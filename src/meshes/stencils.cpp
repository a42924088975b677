#include "rbfnet/meshes/stencils.h"

#include <atomic>

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/checks.h"
#include "interpolation/local_fits.h"
#include "interpolation/sites.h"
#include "meshes/lone_stencil.h"

namespace rbfnet {
namespace {

constexpr int kHighestDegree = 6;
constexpr Index kMostNeighbors = 1000;

// Weights for a value whose sizes add up to more than this would magnify the data's errors.
constexpr double kWildWeights = 8;

Partials PartialsOf(const StencilOptions& options, Index axes) {
  std::vector<Partial> partials(options.laplacian ? axes : 1);
  for (int k = 0; k < axes && options.laplacian; ++k) partials[k] = {k, k};
  if (options.laplacian || options.orders.empty()) return Partials(partials);
  if (std::ssize(options.orders) != axes || std::ranges::min(options.orders) < 0 ||
      std::ranges::max(options.orders) > 4 ||
      std::reduce(options.orders.begin(), options.orders.end()) > 4) {
    Fail<InvalidOption>(
        "`operator` must give an order for each of {} axes, with none negative and four at most in "
        "all",
        axes);
  }
  for (int k = 0; k < axes; ++k) partials[0].insert(partials[0].end(), options.orders[k], k);
  return Partials(partials);
}

InterpolationOptions LocalOptions(const Context& context, const StencilOptions& options,
                                  MatrixView sites, int order) {
  if (options.neighbors < 1 || std::min(options.neighbors, sites.rows()) > kMostNeighbors)
    Fail<InvalidOption>("`neighbors` must be from 1 to {}", kMostNeighbors);
  const Index neighbors = std::min(options.neighbors, sites.rows());
  const auto terms = [&](int degree) { return Monomials::Count(sites.cols(), degree); };
  const Basis usual = order > 2              ? Basis::kQuintic
                      : terms(1) > neighbors ? Basis::kLinear
                                             : Basis::kCubic;
  const Basis kernel = options.kernel.value_or(usual);
  if (order > 2 ? kernel != Basis::kQuintic : order > std::max(1, FactsOf(kernel).derivatives))
    Fail<InvalidOption>("derivatives of order {} need another kernel than '{}'; pass kernel='{}'",
                        order, kBasisNames[kernel], order > 2 ? "quintic" : "cubic");
  int degree = std::max(order, MinimumDegree(kernel));
  while (degree < kHighestDegree && 2 * terms(degree + 1) <= neighbors) ++degree;
  if (options.degree.value_or(degree) < MinimumDegree(kernel))
    Fail<InvalidOption>("`degree` must be at least {} when `kernel` is '{}'", MinimumDegree(kernel),
                        kBasisNames[kernel]);
  if (terms(options.degree.value_or(degree)) > neighbors) {
    Fail<InvalidOption>("a `degree` of {} needs {} `neighbors`, and as many sites; got {}",
                        options.degree.value_or(degree), terms(options.degree.value_or(degree)),
                        neighbors);
  }
  return CheckedOptions(context, sites,
                        {.kernel = kernel,
                         .epsilon = options.epsilon,
                         .degree = options.degree.value_or(degree),
                         .neighbors = neighbors});
}

class StencilMaker {
 public:
  StencilMaker(const Context& context, MatrixView sites, const InterpolationOptions& local,
               const Partials& partials, bool degree_is_ours)
      : context_(context),
        partials_(partials),
        sites_(context, sites, WithoutTail(local)),
        system_(sites_.system()),
        levels_(system_.sites),
        count_(std::min(local.neighbors.value_or(1), system_.size())),
        degree_is_ours_(degree_is_ours) {
    system_.degree = local.degree.value_or(0);
  }

  Stencils At(MatrixView points) {
    context_.RequireMemory(16.0 * points.rows() * count_,
                           Format("weights for {} points", points.rows()),
                           "pass fewer points at a time");
    const Matrix inner = sites_.Transform(points);
    const std::vector<Index> order = SpatialOrder(inner);
    Stencils stencils{{points.rows(), count_}, {points.rows(), count_}};
    const auto find = [&](Index n, std::vector<Neighbor>& found) {
      levels_.all().Find(inner.Row(order[n]), count_, found);
      return LocalQuery{inner.Row(order[n])};
    };
    const auto use = [&](Index n, const LocalBatch& batch, Index lane,
                         std::span<const Neighbor> found) {
      const Index row = order[n];
      const std::span<double> weights = stencils.weights.Row(row);
      double size = 0;
      for (Index k = 0; k < count_; ++k) {
        for (Index p = 0; p < partials_.size(); ++p) weights[k] += batch.Weight(lane, k, p);
        size += std::abs(weights[k]);
      }
      std::vector<Neighbor> others;
      if (!batch.Sound(lane) || (may_tame() && size > kWildWeights)) {
        others.assign_range(found);
        std::ranges::copy(SolveAlone(row, inner.Row(row), others), weights.begin());
        found = others;
      }
      for (Index k = 0; k < count_; ++k) stencils.sites(row, k) = sites_.RowOf(found[k].row);
    };
    if (Monomials::Count(points.cols(), system_.degree) > count_)
      Fail("there are only {} distinct sites, too few for a `degree` of {}", count_,
           system_.degree);
    SolveEach(context_, system_, points.rows(), count_, find, use, partials_);
    Scale(stencils.weights.flat(), std::pow(sites_.scale(), partials_.order()));
    if (short_of_degree_ > 0 && !degree_is_ours_) {
      context_.Note(
          Format("around {} of {} points the sites do not settle every polynomial of degree {}; "
                 "more `neighbors` may",
                 short_of_degree_.load(), points.rows(), system_.degree));
    }
    return stencils;
  }

 private:
  // So that sites in a plane are not refused.
  static InterpolationOptions WithoutTail(InterpolationOptions options) {
    options.degree = 0;
    return options;
  }

  // On a curved surface some polynomial nearly vanishes, and a point just off it would get wild
  // weights.
  bool may_tame() const { return degree_is_ours_ && partials_.order() == 0; }

  // If the nearest sites cannot give the derivative at all, as on a much stretched grid, some
  // farther ones take their place.
  Vector SolveAlone(Index row, std::span<const double> point, std::vector<Neighbor>& neighbors) {
    for (const bool farther : {false, true}) {
      if (farther) levels_.FindAround(point, {count_}, 0, neighbors);
      const auto [weights, exact_degree] =
          LoneStencil::At(context_, system_, neighbors, point, partials_, may_tame() ? 5e-3 : 1e-5);
      if (exact_degree < std::min(partials_.order(), system_.degree)) continue;
      if (exact_degree < system_.degree) ++short_of_degree_;
      return weights;
    }
    Fail<IllPosed>(
        "the sites around point {} do not settle the operator: they lie on a line or a surface "
        "that it leads off, or the kernel is too flat for them. Give the sites in fewer "
        "coordinates, or pass more `neighbors`",
        row);
  }

  const Context& context_;
  const Partials& partials_;
  Sites sites_;
  System system_;
  Levels levels_;
  Index count_;
  bool degree_is_ours_;
  std::atomic<Index> short_of_degree_ = 0;
};

}  // namespace

Stencils WeightMatrix(MatrixView sites, MatrixView points, const StencilOptions& options,
                      const Context& context) {
  if (sites.empty()) Fail("a weight matrix needs at least one site, with at least one coordinate");
  if (points.cols() != sites.cols())
    Fail("Expected the second axis of `points` to have length {}.", sites.cols());
  RequireFinite(sites, "site");
  RequireFinite(points, "point");
  const Partials partials = PartialsOf(options, sites.cols());
  return StencilMaker(context, sites, LocalOptions(context, options, sites, partials.order()),
                      partials, !options.degree)
      .At(points);
}

}  // namespace rbfnet
