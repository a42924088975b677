#include "table/learn_warps.h"

#include <numbers>

#include "core/moments.h"

namespace rbfnet {
namespace {

// A value is wild if it stands so many ranges apart from the rest. A long tail has no such gap.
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

// Walks out from the middle half of the distinct values, until a gap is wild.
Warp ClampFor(Vector sorted) {
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  if (sorted.size() < 2) return {};
  auto low = sorted.begin() + std::ssize(sorted) / 4;
  auto high = sorted.end() - 1 - std::ssize(sorted) / 4;
  for (bool grew = true; grew;) {
    const double reach = kWildGap * (*high - *low);
    const bool down = low != sorted.begin() && *low - low[-1] <= reach;
    const bool up = high + 1 != sorted.end() && high[1] - *high <= reach;
    low -= down ? 1 : 0;
    high += up ? 1 : 0;
    grew = down || up;
  }
  const Vector ends = {*low - (*high - *low), *high + (*high - *low)};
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
  const double more = (warp.values.back() - warp.values.front()) / 4;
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

InputMap WithWarps(const Context& context, const InputMap& map, MatrixView raw, Warping warping) {
  std::vector<ColumnEncoding> columns = map.columns();
  context.ParallelRanges(std::ssize(columns), 200 * raw.rows(), [&](Index first, Index count) {
    for (Index k = first; k < first + count; ++k) {
      if (columns[k].numeric())
        LearnWarp({std::from_range, Matrix(raw.Cols(k, 1)).flat()}, warping, columns[k]);
    }
  });
  return {std::move(columns), map.named()};
}

}  // namespace rbfnet
