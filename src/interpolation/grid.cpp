#include "rbfnet/interpolation/grid.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/checks.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

// The longitudes as given, unless a far wider gap than the one outside them lies among them.
std::pair<double, double> ShortWayRound(MatrixView sites) {
  Vector sorted(std::from_range, Matrix(sites.Cols(0, 1)).flat());
  const auto [low, high] = std::ranges::minmax(sorted);
  for (double& longitude : sorted) longitude = low + std::fmod(longitude - low, 360);
  std::ranges::sort(sorted);
  std::pair range(low, sorted.back());
  double widest = std::max(2 * (low + 360 - sorted.back()), 90.0);
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 1] <= widest) continue;
    widest = sorted[i] - sorted[i - 1];
    const double turn = sorted[i] > 180 ? 360 : 0;
    range = {sorted[i] - turn, sorted[i - 1] + 360 - turn};
  }
  return high - low >= 360 && range.first == low && range.second - low > 270
             ? std::pair(low, low + 360)
             : range;
}

Vector EdgesAround(MatrixView sites, std::span<const double> cells, bool lonlat) {
  auto [low, high] = Bounds::Of(sites);
  if (lonlat) std::tie(low[0], high[0]) = ShortWayRound(sites);
  for (std::size_t k = 0; k < low.size(); ++k) low[k] = cells[k] * std::floor(low[k] / cells[k]);
  if (lonlat) {
    high[0] = std::min(high[0], low[0] + 360);
    low[1] = std::max(low[1], -90.0);
    // The last row's centre must not pass the pole.
    high[1] = std::min(high[1], low[1] + cells[1] * std::floor((90 - low[1]) / cells[1] + 0.5));
  }
  low.append_range(high);
  return low;
}

}  // namespace

Grid Grid::Around(MatrixView sites, std::span<const double> cells, Vector bounds, bool lonlat,
                  const Context& context) {
  const Index axes = sites.cols();
  if (axes > 3 || (lonlat && axes < 2))
    Fail<InvalidOption>("a grid takes up to three coordinates, and two on the globe; got {}", axes);
  const Vector sizes = CheckedCells(cells, axes);
  const bool given = !bounds.empty();
  bounds =
      given ? CheckedBounds(std::move(bounds), axes, lonlat) : EdgesAround(sites, sizes, lonlat);

  Vector counts;
  double total = 1;
  for (Index k = 0; k < axes; ++k)
    total *= counts.emplace_back(
        std::max(1.0, std::ceil((bounds[axes + k] - bounds[k]) / sizes[k] - 1e-6)));
  context.RequireMemory(250 * total, Format("a grid of {} cells", Join(counts, " by ")),
                        "pass a larger cell, or smaller bounds");
  Grid grid;
  for (Index k = 0; k < axes; ++k) {
    grid.axes.push_back({bounds[k], sizes[k], static_cast<Index>(counts[k])});
    const double edge = bounds[k] + counts[k] * sizes[k];
    if (given && edge - bounds[axes + k] > 1e-5 * sizes[k]) {
      context.Note(Format("the bounds are not a whole number of cells, so the {} edge is {:.12g}",
                          std::array{"east", "north", "high"}[k], edge));
    }
  }
  return grid;
}

Matrix Grid::Centers() const {
  Index total = 1;
  for (const Axis& axis : axes) total *= axis.count;
  Matrix centers(total, std::ssize(axes));
  for (Index i = 0; i < total; ++i) {
    for (Index k = 0, rest = i; k < centers.cols(); rest /= axes[k++].count) {
      const Index n = rest % axes[k].count;
      centers(i, k) = axes[k].Center(k == 1 ? axes[k].count - 1 - n : n);
    }
  }
  return centers;
}

Mapped MapSurface(const Interpolant& surface, MatrixView points, const MapOptions& options,
                  const Context& context) {
  const Vector distances = options.max_distance ? surface.Distances(points, context)
                                                : surface.Remoteness(points, context);
  std::vector<Index> near = Iota(points.rows());
  std::erase_if(near, [&](Index i) { return distances[i] > options.max_distance.value_or(1); });
  const std::vector<Index> rows = options.blank_far ? near : Iota(points.rows());
  const Matrix wanted = TakeRows(points, rows);
  const auto spread = [&](const Matrix& found) {
    Matrix all(points.rows(), found.cols(), kNaN);
    for (Index n = 0; n < found.rows(); ++n) Copy(found.Rows(n, 1), all.Rows(rows[n], 1));
    return all;
  };
  return {spread(surface.Evaluate(wanted, context)),
          options.errors ? spread(surface.Std(wanted, context)) : Matrix(),
          points.rows() - std::ssize(near)};
}

}  // namespace rbfnet
