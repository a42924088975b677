// Points packed for nearest-centre searches.
#pragma once

#include "kernels/kernels.h"
#include "rbfnet/core/context.h"

namespace rbfnet {

/// Centres need no more than float32, which doubles the speed. The points are
/// centred and scaled first, so that offsets and units cost no precision.
class PointCloud {
 public:
  struct Assignment {
    std::vector<int> nearest;
    std::vector<float> first;   ///< Squared distances, in units of `square_unit()`.
    std::vector<float> second;  ///< To the second nearest, if asked for.
  };

  /// Borrows the points.
  /// @throws InvalidData if `points` is empty or not finite.
  explicit PointCloud(MatrixView points);

  double square_unit() const { return Square(unit_); }
  Assignment Assign(const Context& context, MatrixView centers, bool with_second = false) const;

 private:
  float Pack(double value, Index input) const {
    return static_cast<float>((value - origin_[input]) / unit_);
  }

  // Each block of points transposed, one below another.
  BasicMatrix<float> Blocks(MatrixView points) const;
  Assignment Search(const Context& context, const BasicMatrix<float>& points, MatrixView centers,
                    bool with_second) const;

  MatrixView points_;
  Vector origin_;
  double unit_ = 0;
  BasicMatrix<float> blocks_;
};

}  // namespace rbfnet
