#include "core/random.h"
#include "placement/lloyd.h"

namespace rbfnet {
namespace {

// Each centre needs a pass of its own, so seeding looks at a sample that stays in the cache.
constexpr Index kSeedPointsPerCenter = 10;
constexpr Index kMinSeedPoints = 2000;

// Past this many centres one more changes the chances little, so several are drawn in a pass.
constexpr Index kSingleDraws = 512;

// Draws each centre in proportion to its squared distance from those before (Arthur and
// Vassilvitskii 2007).
Matrix SeedCenters(const Context& context, MatrixView all_points,
                   std::span<const double> all_weights, const ClusterOptions& options) {
  Random random(options.seed);
  std::vector<Index> rows = Iota(all_points.rows());
  random.Shuffle(rows);
  rows.resize(std::min(all_points.rows(),
                       std::max(kMinSeedPoints, kSeedPointsPerCenter * options.center_count)));
  const Matrix points = TakeRows(all_points, rows);
  const Vector weights = Take(all_weights, rows);
  const PointCloud cloud(points);

  Matrix centers;
  Vector chances = weights;
  while (centers.rows() < options.center_count && Sum(chances) > 0 && !context.OutOfTime()) {
    context.Poll();
    const Index draws = centers.rows() < kSingleDraws
                            ? 1
                            : std::min(centers.rows() / 16, options.center_count - centers.rows());
    const Matrix drawn = DistinctRows(TakeRows(points, random.Weighted(chances, draws)), draws);
    const std::vector<float> squares = cloud.Assign(context, drawn).first;
    for (Index i = 0; i < points.rows(); ++i) {
      chances[i] = std::min(centers.empty() ? kInfinity : chances[i], weights[i] * squares[i]);
    }
    centers.Append(drawn);
  }
  // The sample may hold fewer distinct points than the whole.
  if (centers.rows() < options.center_count)
    centers.Append(DistinctRows(all_points, options.center_count));
  return DistinctRows(centers, options.center_count);
}

}  // namespace

Clusters FitKMeans(const Context& context, MatrixView points, std::span<const double> weights,
                   const ClusterOptions& options) {
  const PointCloud cloud(points);
  return RunLloyd(context, cloud, points, weights, SeedCenters(context, points, weights, options),
                  options.max_passes);
}

}  // namespace rbfnet
