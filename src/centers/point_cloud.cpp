#include "centers/point_cloud.h"

#include "core/fail.h"

namespace rbfnet {
namespace {
constexpr Index kBlock = 64;
}  // namespace

PointCloud::PointCloud(MatrixView points) : size_(points.rows()), origin_(points.cols()) {
  if (points.empty() || !AllFinite(points))
    Fail("clustering needs at least one point, and finite values");
  for (Index i = 0; i < size_; ++i) AddScaled(1.0 / size_, points.Row(i), origin_);
  for (Index i = 0; i < size_; ++i) {
    for (Index k = 0; k < points.cols(); ++k)
      unit_ = std::max(unit_, std::abs(points(i, k) - origin_[k]));
  }
  if (unit_ == 0) unit_ = 1;
  blocks_ = BasicMatrix<float>(CeilDiv(size_, kBlock) * points.cols(), kBlock);
  for (Index i = 0; i < size_; ++i) {
    for (Index k = 0; k < points.cols(); ++k)
      blocks_(i / kBlock * points.cols() + k, i % kBlock) = Pack(points(i, k), k);
  }
}

PointCloud::Assignment PointCloud::Assign(const Context& context, MatrixView centers,
                                          bool with_second) const {
  const Index inputs = centers.cols();
  BasicMatrix<float> packed(centers.rows(), inputs);
  for (Index j = 0; j < centers.rows(); ++j) {
    for (Index k = 0; k < inputs; ++k) packed(j, k) = Pack(centers(j, k), k);
  }
  const Index blocks = CeilDiv(size_, kBlock);
  Assignment result{std::vector<int>(blocks * kBlock), std::vector<float>(blocks * kBlock),
                    std::vector<float>(with_second ? blocks * kBlock : 0)};
  context.ParallelRanges(
      blocks, kBlock * centers.rows() * (inputs + 2), [&](Index first, Index count) {
        for (Index block = first; block < first + count; ++block) {
          const Index at = block * kBlock;
          kernels::Best<float>().nearest(packed, blocks_.Rows(block * inputs, inputs),
                                         &result.nearest[at], &result.first[at],
                                         with_second ? &result.second[at] : nullptr);
        }
      });
  return result;
}

}  // namespace rbfnet
