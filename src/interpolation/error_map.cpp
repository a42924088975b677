#include "interpolation/error_map.h"

#include "core/fail.h"

namespace rbfnet {
namespace {

constexpr Index kStdNeighbors = 24;
constexpr Index kScoreNeighbors = 16;
constexpr Index kJudgesOfLevel = 1000;

Matrix Squared(Matrix scores) {
  for (double& score : scores.flat()) score *= score;
  return scores;
}

Vector ColumnMeans(MatrixView matrix) {
  Vector means(matrix.cols());
  for (Index i = 0; i < matrix.rows(); ++i) AddScaled(1.0 / matrix.rows(), matrix.Row(i), means);
  return means;
}

}  // namespace

ErrorMap::ErrorMap(const Context& context, System system, const Levels& levels, MatrixView values,
                   Index most_sites)
    : system_(std::move(system)), levels_(levels), most_sites_(most_sites) {
  system_.degree = std::max(system_.degree, MinimumDegree(system_.basis));
  const Index neighbors = NeighborsFor(system_, kScoreNeighbors);
  if (neighbors < std::max(1.0, Monomials::Count(system_.sites.cols(), system_.degree)))
    Fail<IllPosed>("there are too few sites to tell the surface's error");
  for (Index level = 0; level == 0 || levels.SizeOf(level) > 3 * neighbors; ++level) {
    const std::vector<Index> judges =
        level == 0
            ? Iota(system_.size())
            : std::vector(
                  std::from_range,
                  std::span(levels.order()).first(std::min(levels.SizeOf(level), kJudgesOfLevel)));
    Matrix squares =
        Squared(Misfits::Of(context, system_, levels, values, judges, {neighbors, level}).scores);
    amplitudes_.Append(AsRow(ColumnMeans(squares)));
    spacings_.push_back(levels.Spacing(level));
    if (level == 0) squares_ = std::move(squares);
  }
  gain_ = GainOfMoreSites(context);
}

// A smooth kernel draws on many more sites than a neighbourhood holds. A few places show by how
// much.
double ErrorMap::GainOfMoreSites(const Context& context) const {
  constexpr Index kPlaces = 32;
  constexpr Index kManyNeighbors = 160;
  Matrix places(kPlaces, system_.sites.cols());
  std::vector<Neighbor> found;
  for (Index n = 0; n < kPlaces; ++n) {
    levels_.Find(system_.sites.Row(levels_.order()[n % system_.size()]), {4}, found);
    for (const Neighbor& neighbor : found)
      AddScaled(1.0 / found.size(), system_.sites.Row(neighbor.row), places.Row(n));
  }
  Vector ratios = Variances(context, places,
                            std::max(kStdNeighbors, std::min(kManyNeighbors, most_sites_)), {});
  std::ranges::transform(ratios, Variances(context, places, kStdNeighbors, {}), ratios.begin(),
                         [](double many, double few) { return std::fmin(many / few, 1); });
  return Quantile(std::move(ratios), 0.5);
}

void ErrorMap::Amplitudes(std::span<const Neighbor> found, std::span<double> amplitudes) const {
  constexpr double kUsualCounts = 4;  // The survey's mean counts as so many neighbours.
  const double distance = std::sqrt(found[0].square);
  const Index above = std::ranges::lower_bound(spacings_, distance) - spacings_.begin();
  const Index fine = std::max<Index>(above - 1, 0);
  const Index coarse = std::min(above, std::ssize(spacings_) - 1);
  const double along =
      fine == coarse ? 0 : (distance - spacings_[fine]) / (spacings_[coarse] - spacings_[fine]);
  for (Index o = 0; o < squares_.cols(); ++o) {
    const double usual = amplitudes_(0, o);
    double sum = kUsualCounts * usual;
    for (const Neighbor& neighbor : found) sum += squares_(neighbor.row, o);
    const double at_distance = std::lerp(amplitudes_(fine, o), amplitudes_(coarse, o), along);
    amplitudes[o] = usual > 0 ? sum / (kUsualCounts + found.size()) * at_distance / usual : 0;
  }
}

// Where noise is averaged over more sites than a neighbourhood holds, a thinner level stands in for
// them all, each of its sites with a part of the noise.
Vector ErrorMap::Variances(const Context& context, MatrixView points, Index wanted,
                           MutableView amplitudes) const {
  const Index neighbors = std::min(NeighborsFor(system_, wanted) + 1, system_.size());
  Vector variances(points.rows(), kInfinity);
  std::vector<Index> pending = SpatialOrder(points);
  System system = system_;
  for (Index level = 0; !pending.empty() && levels_.SizeOf(level) >= neighbors; ++level) {
    std::vector<char> crowded(points.rows());
    const auto find = [&](Index n, std::vector<Neighbor>& found) {
      levels_.FindAround(points.Row(pending[n]), {neighbors, level}, kKrigingAside, found);
      return LocalQuery{points.Row(pending[n])};
    };
    SolveEach(context, system, std::ssize(pending), neighbors, find,
              [&](Index n, const LocalBatch& batch, Index lane, std::span<const Neighbor> found) {
                const Index i = pending[n];
                if (level == 0 && !amplitudes.empty()) Amplitudes(found, amplitudes.Row(i));
                double noise = 0;
                double concentration = 0;
                for (Index k = 0; k < neighbors; ++k) {
                  concentration += Square(batch.Weight(lane, k));
                  noise += Square(batch.Weight(lane, k)) * system.smoothing[found[k].row];
                }
                // Much of the variance is noise, and the weights are nearly even.
                const bool sound = batch.Sound(lane);
                if (sound) variances[i] = std::clamp(batch.Variance(lane), 0.0, variances[i]);
                crowded[i] = static_cast<char>(
                    !sound || (noise > 0.4 * variances[i] && concentration * neighbors < 2));
              });
    std::erase_if(pending, [&](Index i) { return crowded[i] == 0; });
    if (neighbors * system_.size() / levels_.SizeOf(level) >= most_sites_) break;
    Scale(system.smoothing, 1.0 / Levels::kThinning);
  }
  return variances;
}

Matrix ErrorMap::Std(const Context& context, MatrixView points, double share_of_smoothing) const {
  Matrix errors(points.rows(), squares_.cols());
  const Vector variances = Variances(context, points, kStdNeighbors, errors);
  const double detail = share_of_smoothing * Quantile(system_.smoothing, 0.5);
  for (Index i = 0; i < points.rows(); ++i) {
    for (double& value : errors.Row(i))
      value = value > 0 ? std::sqrt(value * (gain_ * variances[i] + detail)) : 0;
  }
  return errors;
}

}  // namespace rbfnet
