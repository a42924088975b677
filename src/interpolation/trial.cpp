#include "interpolation/trial.h"

#include <deque>
#include <ranges>

#include "interpolation/sites.h"

namespace rbfnet {
namespace {

constexpr Index kNeighborsInPlane = 22;  // And eight more for each further axis.
constexpr Index kMostSeenWhole = 64;
constexpr Index kFewestJudges = 700;
constexpr Index kMostJudges = 4000;

// A usual square error of the mean of a site's few nearest.
double PlainError(const Soundings& soundings, const Levels& levels) {
  constexpr Index kEnoughSites = 500;
  const std::span<const double> values = soundings.values.Row(0);
  std::vector<Neighbor> found;
  Vector sizes;
  for (const Index site :
       std::span(levels.order()).first(std::min(levels.SizeOf(0), kEnoughSites))) {
    levels.Find(levels.points().Row(site), {4, 0, site}, found);
    double error = 0;
    for (const Neighbor& neighbor : found) error += values[neighbor.row] - values[site];
    sizes.push_back(Square(error));
  }
  return Quantile(std::move(sizes), 0.7);
}

// A quarter as many soundings, each the weighted mean of those nearest to a site of the next level.
Soundings Pooled(const Context& context, const Soundings& fine, const Levels& levels) {
  std::vector<Index> seeds(levels.SizeOf(0));
  context.ParallelRanges(std::ssize(seeds), 1000, [&](Index first, Index count) {
    std::vector<Neighbor> found;
    for (Index i = first; i < first + count; ++i) {
      levels.Find(levels.points().Row(i), {1, 1}, found);
      seeds[i] = found[0].row;
    }
  });
  const Matrix rows = SideBySide(fine.sites, Transposed(fine.values));
  Matrix sums(rows.rows(), rows.cols());
  Vector weights(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) {
    AddScaled(1 / fine.variances[i], rows.Row(i), sums.Row(seeds[i]));
    weights[seeds[i]] += 1 / fine.variances[i];
  }
  Matrix means;
  Vector variances;
  for (Index i = 0; i < rows.rows(); ++i) {
    if (weights[i] == 0) continue;
    Scale(sums.Row(i), variances.emplace_back(1 / weights[i]));
    means.Append(sums.Rows(i, 1));
  }
  const Index axes = fine.sites.cols();
  return {Matrix(means.Cols(0, axes)), Transposed(means.Cols(axes, fine.values.rows())),
          std::move(variances)};
}

// Soundings with their neighbours under a metric.
struct Layer {
  Layer(Soundings given, MatrixView metric)
      : soundings(std::move(given)), points(AfterMap(soundings.sites, metric)) {}

  Soundings soundings;
  Matrix points;
  Levels levels{points};
  double error = PlainError(soundings, levels);
};

}  // namespace

Matrix AfterMap(MatrixView points, MatrixView map) {
  Matrix mapped(points.rows(), map.rows());
  for (Index k = 0; k < map.rows(); ++k) {
    for (Index l = 0; l < map.cols(); ++l) {
      const double factor = map(k, l);
      for (Index i = 0; factor != 0 && i < points.rows(); ++i)
        mapped(i, k) += factor * points(i, l);
    }
  }
  return mapped;
}

Trial::Trial(const Context& context, const Soundings& soundings, MatrixView metric, int degree)
    : context_(context) {
  std::deque<Layer> layers;
  const Levels& levels = layers.emplace_back(soundings, metric).levels;
  const Index axes = soundings.sites.cols();
  const Index terms = std::lround(Monomials::Count(axes, degree));
  neighbors_ = std::min(std::max(kNeighborsInPlane + 8 * (std::min<Index>(axes, 4) - 2), 3 * terms),
                        levels.SizeOf(0) - 1);
  if (levels.SizeOf(0) <= kMostSeenWhole) neighbors_ = levels.SizeOf(0) - 1;
  spacing_ = std::max(levels.Spacing(0), 1e-290);

  // A hole in the survey, or the inside of the globe, is no gap that a map has to cross.
  const Bounds bounds = Bounds::Of(levels.points());
  const double gap =
      std::min(UsualGap(levels), bounds.Radius(bounds.Widest()) / (axes < 3 ? 20 : 8));
  const auto has_level = [&](Index level) { return levels.SizeOf(level) > 2 * neighbors_; };
  while (has_level(gap_level_ + 1) && 1.5 * levels.Spacing(gap_level_) < gap) ++gap_level_;

  // While pooling makes the sites easier to predict, their neighbours show mostly noise. The first
  // pool that is harder shows the signal, unless there was little noise to begin with.
  const bool may_pool = std::ranges::min(soundings.variances) > 0;
  while (may_pool && layers.back().levels.SizeOf(1) > neighbors_ + 2 &&
         (layers.size() == 1 || layers.back().error < layers[layers.size() - 2].error))
    layers.emplace_back(Pooled(context, layers.back().soundings, layers.back().levels), metric);
  if (layers.size() == 2 && layers[1].error > 1.3 * layers[0].error) layers.pop_back();

  const Index depth = std::max<Index>(gap_level_, layers.size() == 1 && has_level(1) ? 1 : 0);
  const Index share = std::clamp(levels.SizeOf(0) / 8, kFewestJudges, kMostJudges) /
                      (depth - gap_level_ + std::ssize(layers) + 1);
  if (gap_level_ > 0)
    AddJudges(soundings, levels, 0, std::min(levels.SizeOf(0), kFewestJudges / 4));
  for (Index level = gap_level_; level <= depth; ++level)
    AddJudges(soundings, levels, level,
              level == gap_level_ ? std::min(levels.SizeOf(0), 2 * share)
                                  : std::min(levels.SizeOf(0) / 2, share));
  const Index unpooled = judges();
  for (const Layer& layer : layers | std::views::drop(1))
    AddJudges(layer.soundings, layer.levels, 0, std::min(layer.levels.SizeOf(0), share));
  std::fill(level_of_.begin() + unpooled, level_of_.end(), -1);
}

void Trial::AddJudges(const Soundings& soundings, const Levels& levels, Index level, Index count) {
  const Matrix values = Transposed(soundings.values);
  std::vector<Neighbor> found;
  for (Index n = 0; n < count; ++n) {
    // Each level takes up where the last left off, so that all the sites get a say.
    const Index site = levels.order()[judges() % soundings.sites.rows()];
    levels.FindAround(levels.points().Row(site), {neighbors_, level, site}, kKrigingAside, found);
    found.push_back({0, site});
    for (const Neighbor& neighbor : found) {
      offsets_.Append(soundings.sites.Rows(neighbor.row, 1));
      values_.Append(values.Rows(neighbor.row, 1));
      AddScaled(-1, soundings.sites.Row(site), offsets_.Row(offsets_.rows() - 1));
      AddScaled(-1, values.Row(site), values_.Row(values_.rows() - 1));
      variances_.push_back(soundings.variances[neighbor.row]);
    }
    level_of_.push_back(level);
  }
}

Trial::Verdict Trial::Judge(const InterpolationOptions& options) const {
  constexpr double kCostOfFailure = 10;
  const auto [scale, smoothing_unit] = KernelScale::Of(options, spacing_);
  Matrix map = options.anisotropy;
  Scale(map.flat(), scale);
  System system{options.kernel,
                std::max(options.degree.value_or(0), MinimumDegree(options.kernel)),
                AfterMap(offsets_, map),
                variances_,
                {}};
  Scale(system.smoothing, options.smoothing[0] / smoothing_unit);

  Matrix errors(judges(), values_.cols());
  Vector variances(judges());
  const auto find = [&](Index judge, std::vector<Neighbor>& found) {
    const Index first = judge * (neighbors_ + 1);
    found.clear();
    for (Index row = first; row < first + neighbors_; ++row)
      found.push_back({Dot(system.sites.Row(row), system.sites.Row(row)), row});
    return LocalQuery{system.sites.Row(first + neighbors_), system.smoothing[first + neighbors_]};
  };
  SolveEach(context_, system, judges(), neighbors_, find,
            [&](Index judge, const LocalBatch& batch, Index lane, std::span<const Neighbor> found) {
              if (!batch.Distinct(lane)) return;
              variances[judge] = batch.Variance(lane);
              for (Index n = 0; n < neighbors_; ++n)
                AddScaled(batch.Weight(lane, n), values_.Row(found[n].row), errors.Row(judge));
            });

  // Each output has the factor on its variances that suits it best.
  Verdict verdict{0};
  Vector scores(errors.cols(), 1e-24 * judges() / std::max(std::ranges::max(variances), 1e-290));
  std::array<Vector, 2> squares;
  Index counted = 0;
  Index sound = 0;
  for (Index judge = 0; judge < judges(); ++judge) {
    // Errors drift along a track, so that there they pass for signal. Its close sites have no say.
    const bool counts = level_of_[judge] != 0 || gap_level_ == 0;
    counted += counts ? 1 : 0;
    if (variances[judge] == 0) continue;
    if (level_of_[judge] == 0) squares[0].push_back(Square(errors(judge, 0)));
    if (level_of_[judge] == gap_level_) squares[1].push_back(Square(errors(judge, 0)));
    if (!counts) continue;
    ++sound;
    verdict.cost += errors.cols() * std::log(variances[judge]) / 2;
    for (Index o = 0; o < errors.cols(); ++o)
      scores[o] += Square(errors(judge, o)) / variances[judge];
  }
  if (2 * sound < counted) return {};
  for (const double score : scores) verdict.cost += sound * std::log(score / sound) / 2;
  verdict.cost = verdict.cost * counted / sound + kCostOfFailure * (counted - sound);
  const auto root_mean = [](const Vector& all) {
    return std::sqrt(Sum(all) / std::max<double>(all.size(), 1));
  };
  verdict.errors = {root_mean(squares[0]), root_mean(squares[1])};
  return verdict;
}

}  // namespace rbfnet
