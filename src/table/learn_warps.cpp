#include "table/learn_warps.h"

#include <numbers>

#include "core/moments.h"

namespace rbfnet {
namespace {

// Values are wild if they stand so many ranges apart from the rest. A long tail has no such gap.
constexpr double kWildGap = 10;

// A column whose values follow its ranks more closely than this is left straight, as a uniform or a
// normal one is. There, kinks would only spoil a smooth function.
constexpr double kStraightCorrelation = 0.95;

// A bent scale adds up three: the ranks spread out a crowd, their log odds resolve the tails, and
// the values keep the gaps that are real.
constexpr double kRankShare = 0.45;
constexpr double kOddsShare = 0.25;
constexpr double kValueShare = 0.3;
constexpr double kMostDeviations = 6;

Moments EvenMoments(std::span<const double> values) {
  return MomentsOf(values, Vector(values.size(), 1));
}

Warp ClampFor(const Vector& sorted) {
  if (sorted.empty()) return {};
  const auto [low, high] = TameRange(sorted, {});
  const Vector ends = {low - (high - low), high + (high - low)};
  return {ends, ends};
}

// The share of the values under x, with ties counting half.
double RankOf(const Vector& sorted, double x) {
  const auto [first, last] = std::ranges::equal_range(sorted, x);
  return ((first - sorted.begin()) + (last - first) / 2.0) / sorted.size();
}

bool IsSkewed(const Vector& sorted, const Moments& moments) {
  double covariance = 0;
  double variance = 0;
  for (const double x : sorted) {
    const double rank = RankOf(sorted, x) - 0.5;
    covariance += rank * ((x - moments.mean) / moments.deviation);
    variance += Square(rank);
  }
  return covariance < kStraightCorrelation * std::sqrt(variance * sorted.size());
}

// `sorted` lie within the `clamp`.
Warp BentFor(const Vector& sorted, const Warp& clamp) {
  const Moments moments = EvenMoments(sorted);
  if (moments.deviation == 0 || !IsSkewed(sorted, moments)) return clamp;
  constexpr int kSteps = 20;  // Each way, by a third in the log odds.
  Warp warp{{sorted.front()}, {}};
  for (int step = -kSteps; step <= kSteps; ++step)
    warp.knots.push_back(sorted[static_cast<Index>(sorted.size() / (1 + std::exp(-step / 3.0)))]);
  warp.knots.push_back(sorted.back());
  warp.knots.erase(std::ranges::unique(warp.knots).begin(), warp.knots.end());
  for (const double knot : warp.knots) {
    const double rank = RankOf(sorted, knot);
    const double deviations = (knot - moments.mean) / moments.deviation;
    const double score =
        kRankShare * std::sqrt(12.0) * (rank - 0.5) +
        kOddsShare * std::log(rank / (1 - rank)) * std::numbers::sqrt3 / std::numbers::pi +
        kValueShare * std::clamp(deviations, -kMostDeviations, kMostDeviations);
    warp.values.push_back(moments.mean + moments.deviation * score);
  }
  // Beyond the data it goes on gently.
  const double more = (warp.values.back() - warp.values.front()) / 16;
  if (clamp.knots.front() < warp.knots.front()) {
    warp.knots.insert(warp.knots.begin(), clamp.knots.front());
    warp.values.insert(warp.values.begin(), warp.values.front() - more);
  }
  if (clamp.knots.back() > warp.knots.back()) {
    warp.knots.push_back(clamp.knots.back());
    warp.values.push_back(warp.values.back() + more);
  }
  return warp.sound() ? warp : clamp;
}

void LearnWarp(Vector values, Warping warping, ColumnEncoding& column) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  const Warp clamp = ClampFor(values);
  if (clamp.knots.empty() || !clamp.sound()) return;
  for (double& value : values) value = clamp(value);
  column.warp = warping == Warping::kRanks ? BentFor(values, clamp) : clamp;
  if (!column.warp.bends() && clamp(column.low) == column.low && clamp(column.high) == column.high)
    return;
  for (double& value : values) value = column.warp(value);
  const Moments moments = EvenMoments(values);
  column.fill = column.warp.Inverse(moments.mean);
  column.shift = moments.mean;
  if (moments.deviation > 0) column.scale = moments.deviation;
}

}  // namespace

// Walks out from the middle half of the distinct values, until a gap is wild.
std::pair<double, double> TameRange(const Vector& sorted, Wildness wildness) {
  Vector distinct;
  std::ranges::unique_copy(sorted, std::back_inserter(distinct));
  const double few = std::max(1.0, wildness.few_rows * sorted.size());
  auto low = distinct.begin() + std::ssize(distinct) / 4;
  auto high = distinct.end() - 1 - std::ssize(distinct) / 4;
  const auto tame = [&](double gap, Index rows_beyond) {
    return gap <= (rows_beyond <= few ? kWildGap : wildness.sentinel_gap) * (*high - *low);
  };
  for (bool grew = true; grew;) {
    const bool down = low != distinct.begin() &&
                      tame(*low - low[-1], std::ranges::lower_bound(sorted, *low) - sorted.begin());
    const bool up = high + 1 != distinct.end() &&
                    tame(high[1] - *high, sorted.end() - std::ranges::upper_bound(sorted, *high));
    low -= down ? 1 : 0;
    high += up ? 1 : 0;
    grew = down || up;
  }
  return {*low, *high};
}

InputMap WithWarps(const Context& context, const InputMap& map, MatrixView raw, Warping warping) {
  std::vector<ColumnEncoding> columns = map.columns();
  context.ParallelRanges(std::ssize(columns), 200 * raw.rows(), [&](Index first, Index count) {
    for (Index k = first; k < first + count; ++k) {
      if (columns[k].has_value())
        LearnWarp({std::from_range, Matrix(raw.Cols(k, 1)).flat()}, warping, columns[k]);
    }
  });
  return {std::move(columns), map.named()};
}

InputMap WithTameCenters(const InputMap& map, MatrixView raw) {
  constexpr double kFar = 100;  // In ranges of the ordinary values.
  std::vector<ColumnEncoding> columns = map.columns();
  for (Index k = 0; k < std::ssize(columns); ++k) {
    Vector sorted(std::from_range, Matrix(raw.Cols(k, 1)).flat());
    std::erase_if(sorted, [](double value) { return std::isnan(value); });
    if (!columns[k].has_value() || sorted.empty()) continue;
    std::ranges::sort(sorted);
    const auto [low, high] = TameRange(sorted, {});
    if (std::abs(columns[k].shift - low) > kFar * (high - low))
      columns[k].shift = columns[k].fill = sorted[sorted.size() / 2];
  }
  return {std::move(columns), map.named()};
}

}  // namespace rbfnet
