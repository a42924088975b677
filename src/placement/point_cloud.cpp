#include "placement/point_cloud.h"

#include "core/fail.h"
#include "spatial/cells.h"

namespace rbfnet {
namespace {

constexpr Index kBlock = 64;

// With fewer centres, meeting them all takes less time than finding a point's cell.
constexpr Index kFewestLocalCenters = 900;

}  // namespace

PointCloud::PointCloud(MatrixView points) : points_(points), origin_(points.cols()) {
  if (points.empty() || !AllFinite(points))
    Fail("clustering needs at least one point, and finite values");
  for (Index i = 0; i < points.rows(); ++i) AddScaled(1.0 / points.rows(), points.Row(i), origin_);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k)
      unit_ = std::max(unit_, std::abs(points(i, k) - origin_[k]));
  }
  if (unit_ == 0) unit_ = 1;
  blocks_ = Blocks(points);
}

BasicMatrix<float> PointCloud::Blocks(MatrixView points) const {
  BasicMatrix<float> blocks(CeilDiv(points.rows(), kBlock) * points.cols(), kBlock);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k)
      blocks(i / kBlock * points.cols() + k, i % kBlock) = Pack(points(i, k), k);
  }
  return blocks;
}

PointCloud::Assignment PointCloud::Search(const Context& context, const BasicMatrix<float>& points,
                                          MatrixView centers, bool with_second) const {
  const Index inputs = centers.cols();
  BasicMatrix<float> packed(centers.rows(), inputs);
  for (Index j = 0; j < centers.rows(); ++j) {
    for (Index k = 0; k < inputs; ++k) packed(j, k) = Pack(centers(j, k), k);
  }
  const Index blocks = points.rows() / inputs;
  Assignment result{std::vector<int>(blocks * kBlock), std::vector<float>(blocks * kBlock),
                    std::vector<float>(with_second ? blocks * kBlock : 0)};
  context.ParallelRanges(
      blocks, kBlock * centers.rows() * (inputs + 2), [&](Index first, Index count) {
        for (Index block = first; block < first + count; ++block) {
          const Index at = block * kBlock;
          kernels::Best<float>().nearest(packed, points.Rows(block * inputs, inputs),
                                         &result.nearest[at], &result.first[at],
                                         with_second ? &result.second[at] : nullptr);
        }
      });
  return result;
}

PointCloud::Assignment PointCloud::Assign(const Context& context, MatrixView centers,
                                          bool with_second) const {
  const std::optional<Cells> cells =
      with_second || centers.rows() < kFewestLocalCenters
          ? std::nullopt
          : Cells::Build(centers, Matrix(centers.rows(), centers.cols(), unit_),
                         {.beyond_nearest = true});
  if (!cells) return Search(context, blocks_, centers, with_second);

  Assignment result{std::vector<int>(points_.rows()), std::vector<float>(points_.rows()), {}};
  const auto groups = cells->Group(context, points_);
  context.ParallelFor(cells->count(), [&](Index cell) {
    const std::vector<Index>& rows = groups[cell];
    const std::span<const Index> near = cells->UnitsOf(cell);
    const Assignment part =
        Search(context, Blocks(TakeRows(points_, rows)), TakeRows(centers, near), false);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      result.nearest[rows[i]] = static_cast<int>(near[part.nearest[i]]);
      result.first[rows[i]] = part.first[i];
    }
  });
  return result;
}

}  // namespace rbfnet
