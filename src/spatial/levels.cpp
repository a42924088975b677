#include "spatial/levels.h"

#include "core/random.h"

namespace rbfnet {
namespace {

constexpr Index kMostLevels = 32;

std::vector<Index> Sorted(std::span<const Index> rows) {
  std::vector<Index> sorted(std::from_range, rows);
  std::ranges::sort(sorted);
  return sorted;
}

// Eliminating the axes of the neighbours' covariance one at a time leaves the variance across
// those before, and how far the query is off along it.
bool Lopsided(MatrixView points, std::span<const double> query, std::span<const Neighbor> found,
              double aside) {
  constexpr Index kMostAxes = 4;
  constexpr double kThin = 0.03;  // As shares of the whole variance.
  constexpr double kFlat = 1e-9;
  const Index axes = points.cols();
  if (axes < 2 || axes > kMostAxes || std::ssize(found) <= axes) return false;
  std::array<double, kMostAxes> mean = {};
  std::array<std::array<double, kMostAxes>, kMostAxes> covariance = {};
  const double share = 1.0 / found.size();
  for (const Neighbor& neighbor : found) {
    for (Index a = 0; a < axes; ++a) {
      const double offset = points(neighbor.row, a) - query[a];
      mean[a] += share * offset;
      for (Index b = 0; b <= a; ++b)
        covariance[a][b] += share * offset * (points(neighbor.row, b) - query[b]);
    }
  }
  double total = 0;
  for (Index a = 0; a < axes; ++a) {
    for (Index b = 0; b <= a; ++b) covariance[a][b] -= mean[a] * mean[b];
    total += covariance[a][a];
  }
  double least = kInfinity;
  double deviations = 0;
  for (Index k = 0; k < axes; ++k) {
    const double across = covariance[k][k];
    if (across <= kFlat * total) return true;
    least = std::min(least, across);
    deviations += Square(mean[k]) / across;
    for (Index a = k + 1; a < axes; ++a) {
      mean[a] -= covariance[a][k] / across * mean[k];
      for (Index b = k + 1; b <= a; ++b)
        covariance[a][b] -= covariance[a][k] / across * covariance[b][k];
    }
  }
  return least < kThin * total && deviations > Square(aside);
}

}  // namespace

Levels::Order::Order(Index count) : rows(Iota(count)) { Random(0).Shuffle(rows); }

Levels::Level::Level(const Levels& levels, Index level)
    : rows(level == 0 ? std::vector<Index>()
                      : Sorted(std::span(levels.order()).first(levels.SizeOf(level)))),
      points(TakeRows(levels.points_, rows)),
      index(level == 0 ? levels.points_ : points.view()) {}

Levels::Levels(MatrixView points) : points_(points), levels_(kMostLevels) {}

double Levels::Spacing(Index level, double quantile) const {
  constexpr Index kMostMeasured = 2000;
  std::vector<Neighbor> found;
  Vector gaps;
  for (const Index row : std::span(order()).first(std::min(SizeOf(level), kMostMeasured))) {
    Find(points_.Row(row), {.level = level, .own = row}, found);
    gaps.push_back(found.empty() ? 0 : std::sqrt(found[0].square));
  }
  return Quantile(std::move(gaps), quantile);
}

void Levels::Find(std::span<const double> query, const Search& search,
                  std::vector<Neighbor>& found) const {
  const Level& level = LevelAt(search.level);
  for (Index asked = search.count + (search.own >= 0 ? 1 : 0);; asked += asked / 2 + 1) {
    level.index.Find(query, asked, found);
    const bool no_more = std::ssize(found) < asked;
    for (Neighbor& neighbor : found)
      neighbor.row = level.rows.empty() ? neighbor.row : level.rows[neighbor.row];
    std::erase_if(found, [&](const Neighbor& neighbor) {
      return neighbor.row == search.own ||
             (!search.excluded.empty() && search.excluded[neighbor.row] != 0);
    });
    if (no_more || std::ssize(found) >= search.count) break;
  }
  found.resize(std::min(search.count, std::ssize(found)));
}

void Levels::FindAround(std::span<const double> query, Search search, double aside,
                        std::vector<Neighbor>& found) const {
  Find(query, search, found);
  const Index count = std::ssize(found);
  std::vector<Neighbor> farther;
  while (SizeOf(++search.level) > 0 && Lopsided(points_, query, found, aside)) {
    // The very nearest of a thinner level are on the same line again, so every other one will do.
    const std::vector<Neighbor> before = found;
    found.resize(count - count / 2);
    Find(query, search, farther);
    const auto add = [&](const Neighbor& neighbor) {
      if (std::ssize(found) < count && !std::ranges::contains(found, neighbor.row, &Neighbor::row))
        found.push_back(neighbor);
    };
    for (Index n = std::ssize(farther) - 1; n >= 0; n -= 2) add(farther[n]);
    std::ranges::for_each(before, add);
  }
}

// Points midway between two others fall in the gaps between lines.
double UsualGap(const Levels& levels) {
  const MatrixView points = levels.points();
  Random random(0);
  std::vector<Neighbor> found;
  Vector gaps(500);
  for (double& gap : gaps) {
    Vector middle(points.cols());
    for (int end = 0; end < 2; ++end)
      AddScaled(0.5, points.Row(random.Below(points.rows())), middle);
    levels.Find(middle, {}, found);
    gap = found.empty() ? 0 : std::sqrt(found[0].square);
  }
  return Quantile(std::move(gaps), 0.5);
}

}  // namespace rbfnet
