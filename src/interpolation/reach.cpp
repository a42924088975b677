#include "interpolation/reach.h"

#include "core/numeric.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

// Repeats would make the spacing zero.
Matrix WithoutRepeats(const Matrix& points) {
  std::vector<Index> rows = SpatialOrder(points);
  const auto same = [&](Index a, Index b) {
    return std::ranges::equal(points.Row(a), points.Row(b));
  };
  if (points.cols() > 3) {
    std::ranges::sort(rows, [&](Index a, Index b) {
      return std::ranges::lexicographical_compare(points.Row(a), points.Row(b));
    });
  }
  rows.erase(std::ranges::unique(rows, same).begin(), rows.end());
  return TakeRows(points, rows);
}

}  // namespace

Vector NaturalScales(MatrixView sites, Index tied) {
  const Bounds bounds = Bounds::Of(sites);
  Vector sides(sites.cols());
  for (Index k = 0; k < sites.cols(); ++k) sides[k] = bounds.Radius(k);
  const double widest = std::ranges::max(sides);
  // A map's two axes are taken to share a unit, unless the survey would then be a mere thread.
  if (tied == 0 && sites.cols() >= 2 &&
      std::max(sides[0], sides[1]) < 50 * std::min(sides[0], sides[1]))
    tied = 2;
  if (tied > 0)
    std::ranges::fill_n(sides.begin(), tied, std::ranges::max(std::span(sides).first(tied)));
  for (double& side : sides) side = side > 0 ? side : widest;
  const bool alike = widest <= 4 * std::ranges::min(sides);
  Vector scales;
  for (const double side : sides) scales.push_back(alike ? 1 : sides[0] / side);
  return scales;
}

// Along survey lines the spacing says nothing of the gaps between them. A share of the extent
// bounds what real holes can add; boreholes leave wider gaps than lines on a map.
Reach::Reach(Matrix sites, Vector scales, Index dimensions)
    : scales_(std::move(scales)), sites_(WithoutRepeats(Scaled(std::move(sites)))) {
  const Bounds bounds = Bounds::Of(sites_);
  const double extent = 2 * bounds.Radius(bounds.Widest());
  const double spacing = levels_.Spacing(0, 0.95);
  limit_ = std::max(std::min(3 * spacing, std::max(spacing, extent / 2)),
                    std::min(6 * UsualGap(levels_), extent / (dimensions < 3 ? 20 : 5)));
}

Matrix Reach::Scaled(Matrix points) const {
  for (Index i = 0; i < points.rows(); ++i)
    std::ranges::transform(points.Row(i), scales_, points.Row(i).begin(), std::multiplies<>());
  return points;
}

Vector Reach::Distances(const Context& context, Matrix points) const {
  points = Scaled(std::move(points));
  const NeighborIndex& index = levels_.all();
  Vector distances(points.rows());
  context.ParallelRanges(points.rows(), 2000, [&](Index first, Index count) {
    std::vector<Neighbor> found;
    for (Index i = first; i < first + count; ++i) {
      index.Find(points.Row(i), 1, found);
      distances[i] = found.empty() ? kInfinity : std::sqrt(found[0].square);
    }
  });
  return distances;
}

}  // namespace rbfnet
