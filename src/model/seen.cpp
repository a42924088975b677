#include "model/seen.h"

namespace rbfnet {

// The mean stands in for a gap, and no indicator for a new category, so both look like familiar
// rows. And among many inputs, one wild value adds little to a distance. So each column is judged
// alone too.
SeenValues SeenValues::Of(const ColumnEncoding& column, bool validated_in_time) {
  if (column.kind == ColumnKind::kIgnored) return {};
  SeenValues seen{.gaps = column.flags_empty};
  if (!column.numeric() && std::ssize(column.levels) < kMaxIndicators)
    return {0, column.levels.size() - 1.0, seen.gaps};
  if (!column.has_value()) return seen;

  // Things drift, so the held-out rows vouch for no other dates unless they too came later.
  constexpr double kSecond = 1.0 / 86400;
  const bool dates = column.kind == ColumnKind::kTime && (column.low < 0 || column.high > 1);
  if (dates && !validated_in_time) return {column.low - kSecond, column.high + kSecond, seen.gaps};

  if (!column.warp.knots.empty()) {
    seen = {column.warp.knots.front(), column.warp.knots.back(), seen.gaps};
    for (const double extreme : {column.low, column.high}) {
      if (!seen.Include(extreme)) seen.extremes.push_back(extreme);
    }
    return seen;
  }
  // A constant may come back as a float32, or printed to six digits.
  const double range = column.high - column.low;
  const double size = std::abs(column.high);
  const double margin = range > 1e-9 * size ? range : 5e-6 * size + 1e-12;
  return {column.low - margin, column.high + margin, seen.gaps};
}

}  // namespace rbfnet
