#include "rows/recurring.h"

#include <map>
#include <ranges>

#include "core/numeric.h"

namespace rbfnet {
namespace {

using Columns = std::span<const Column* const>;
using MergedRows = std::span<const MergedRow>;

// For each of a column's values, how many of the distinct rows have it.
std::map<double, Index> CountValues(MergedRows rows, const Column& column) {
  std::map<double, Index> counts;
  for (const MergedRow& row : rows) ++counts[std::fmin(column[row.row], kInfinity)];
  return counts;
}

// Euclid's algorithm: the largest weight of which all are multiples, or zero if there is none.
double CommonWeight(std::span<const double> weights) {
  const double rounding = 1e-9 * std::ranges::max(weights);
  double common = weights[0];
  for (double other : weights) {
    while (other > rounding) common = std::exchange(other, std::abs(std::remainder(common, other)));
    if (common < 1000 * rounding) return 0;
  }
  return common;
}

// A table of frequencies: its columns have so few values that chance alone explains the copies.
Vector PartsOfFrequencies(MergedRows rows, Vector weights, Columns columns) {
  constexpr double kLeastCopiesByChance = 0.3;
  const double common = CommonWeight(weights);
  if (common == 0 || Sum(weights) < 1.2 * common * rows.size()) return {};
  double copies_by_chance = Sum(weights) / common;
  for (const Column* column : columns) {
    const std::map<double, Index> counts = CountValues(rows, *column);
    double agreement = 0;
    for (const auto& [value, count] : counts) agreement += Square(1.0 * count / rows.size());
    copies_by_chance *= agreement;
    if (counts.size() == rows.size() || copies_by_chance < kLeastCopiesByChance) return {};
  }
  Scale(weights, 1 / common);
  return weights;
}

// A few settings, each run many times with the same result.
Vector PartsOfReplicates(MergedRows rows, Columns columns) {
  constexpr std::size_t kMostRows = 30;
  constexpr std::size_t kMostValues = 12;
  constexpr double kLeastCopies = 10;
  if (rows.size() > kMostRows) return {};
  const Vector copies(std::from_range, rows | std::views::transform(&MergedRow::copies));
  const bool few_values = std::ranges::all_of(columns, [&](const Column* column) {
    return CountValues(rows, *column).size() <= kMostValues;
  });
  return few_values && Sum(copies) >= kLeastCopies * rows.size() ? copies : Vector();
}

// A row or two that far outweigh even the heaviest of the rest.
Vector PartsOfDominantRows(const Vector& weights) {
  constexpr double kFarHeavier = 25;
  constexpr double kLeastShare = 0.01;
  const double heavy = Quantile(weights, std::clamp(1 - 10.0 / weights.size(), 0.5, 0.98));
  const double least = std::max(kFarHeavier * heavy, kLeastShare * Sum(weights));
  Vector parts = weights;
  for (double& part : parts) part = part >= least ? part / heavy : 1;
  return parts;
}

}  // namespace

std::vector<MergedRow> PartRecurringRows(std::vector<MergedRow> rows, Columns columns) {
  constexpr double kMostParts = 12'000;
  const Vector weights(std::from_range, rows | std::views::transform(&MergedRow::weight));
  Vector parts = PartsOfReplicates(rows, columns);
  if (parts.empty()) parts = PartsOfFrequencies(rows, weights, columns);
  if (parts.empty()) parts = PartsOfDominantRows(weights);
  const double thinning = std::min(1.0, std::max(kMostParts, 3.0 * rows.size()) / Sum(parts));
  for (std::size_t n = 0; n < parts.size(); ++n) {
    const Index count = std::max<Index>(1, std::lround(thinning * parts[n]));
    rows[n].weight /= count;
    rows.insert(rows.end(), count - 1, MergedRow(rows[n]));
  }
  return rows;
}

}  // namespace rbfnet
