#include "placement/lloyd.h"

namespace rbfnet {

Clusters RunLloyd(const Context& context, const PointCloud& cloud, MatrixView points,
                  std::span<const double> weights, Matrix centers, int max_passes) {
  std::vector<int> previous;
  double distortion = 0;
  for (int pass = 0; pass < max_passes && (pass == 0 || !context.OutOfTime()); ++pass) {
    context.Progress("clustering", static_cast<double>(pass) / max_passes);
    PointCloud::Assignment assignment = cloud.Assign(context, centers);
    Matrix sums(centers.rows(), centers.cols());
    Vector masses(centers.rows());
    distortion = 0;
    for (Index i = 0; i < points.rows(); ++i) {
      AddScaled(weights[i], points.Row(i), sums.Row(assignment.nearest[i]));
      masses[assignment.nearest[i]] += weights[i];
      distortion += weights[i] * assignment.first[i];
    }
    if (assignment.nearest == previous) break;
    for (Index j = 0; j < centers.rows(); ++j) {
      if (masses[j] > 0) {
        for (Index k = 0; k < centers.cols(); ++k) centers(j, k) = sums(j, k) / masses[j];
        continue;
      }
      const auto worst =
          std::max_element(assignment.first.begin(), assignment.first.begin() + points.rows());
      Copy(points.Rows(worst - assignment.first.begin(), 1), centers.Rows(j, 1));
      *worst = 0;
    }
    previous = std::move(assignment.nearest);
  }
  return {DistinctRows(centers, centers.rows()), distortion * cloud.square_unit() / Sum(weights)};
}

}  // namespace rbfnet
