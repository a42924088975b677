
#include "core/random.h"
#include "placement/lloyd.h"

namespace rbfnet {
namespace {

Clusters RunLbg(const Context& context, const PointCloud& cloud, MatrixView points,
                std::span<const double> weights, const ClusterOptions& options) {
  std::vector<Index> rows = Iota(points.rows());
  Random(options.seed).Shuffle(rows);
  return RunLloyd(context, cloud, points, weights,
                  DistinctRows(TakeRows(points, rows), options.center_count), options.max_passes);
}

// Moves the centre whose loss would cost least to a point of the one with most error.
Matrix Jump(const Context& context, const PointCloud& cloud, MatrixView points,
            std::span<const double> weights, Matrix centers, Random& random) {
  const PointCloud::Assignment assignment = cloud.Assign(context, centers, true);
  Vector utilities(centers.rows());
  Vector errors(centers.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    utilities[assignment.nearest[i]] += weights[i] * (assignment.second[i] - assignment.first[i]);
    errors[assignment.nearest[i]] += weights[i] * assignment.first[i];
  }
  const Index worst = ArgMax(errors);
  utilities[worst] = kInfinity;
  Vector chances(points.rows());
  for (Index i = 0; i < points.rows(); ++i)
    chances[i] = assignment.nearest[i] == worst ? weights[i] * assignment.first[i] : 0;
  Copy(points.Rows(random.Weighted(chances), 1), centers.Rows(ArgMin(utilities), 1));
  return centers;
}

}  // namespace

Clusters FitLbg(const Context& context, MatrixView points, std::span<const double> weights,
                const ClusterOptions& options) {
  return RunLbg(context, PointCloud(points), points, weights, options);
}

Clusters FitLbgU(const Context& context, MatrixView points, std::span<const double> weights,
                 const ClusterOptions& options) {
  constexpr int kMaxJumps = 50;
  // As a share of one centre's distortion. Smaller gains come from the extra passes, not the jump.
  constexpr double kLeastJumpGain = 0.1;
  const PointCloud cloud(points);
  Random random(options.seed, 1);
  Clusters best = RunLbg(context, cloud, points, weights, options);
  for (int jump = 0; jump < kMaxJumps && best.centers.rows() > 1 && !context.OutOfTime(); ++jump) {
    Clusters next =
        RunLloyd(context, cloud, points, weights,
                 Jump(context, cloud, points, weights, best.centers, random), options.max_passes);
    const double gain = 1 - next.distortion / best.distortion;
    if (gain > 0) best = std::move(next);
    if (!(gain * best.centers.rows() > kLeastJumpGain)) break;
  }
  return best;
}

}  // namespace rbfnet
