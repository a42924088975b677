#include "network/rounding.h"

#include <cmath>

#include "core/format.h"
#include "table/cycles.h"

namespace rbfnet {

double RoundedTo(double value, double step) {
  if (!(std::abs(value) < 1e15 * step) || step < 1e-300) return value;
  const double power = std::floor(std::log10(step) + 1e-9);
  // Dividing by a whole power of ten gives the very number that the decimal reads as.
  const double factor = std::pow(10, std::abs(power));
  return (power < 0 ? std::round(value * factor) / factor : std::round(value / factor) * factor) +
         0.0;
}

std::string Percent(double share) {
  return Format("{}%", RoundedTo(100 * share, std::clamp(100 * share, 0.01, 1.0)));
}

double ShownUnitsPerValue(const InputMap& map, const Clause& clause) {
  return map.columns()[clause.column].kind == ColumnKind::kTime && clause.period == kDay ? 24 : 1;
}

Clause Rounded(const InputMap& map, Clause clause) {
  if (!clause.soft()) return clause;
  const double units = ShownUnitsPerValue(map, clause);
  const double width = RoundedTo(units * clause.width, units * clause.width / 10);
  const double step = width / 10;
  clause.width = width / units;
  if (clause.kind == Clause::Kind::kNear) {
    const double fine = std::min(step, units * clause.period / 100);  // It must stay an arc.
    clause.threshold = RoundedTo(units * clause.threshold, fine) / units;
  } else if (map.columns()[clause.column].kind == ColumnKind::kTime) {
    const double ticks = width >= 5 ? 1 : width >= 0.2 ? 24 : width >= 0.005 ? 24 * 60 : 24 * 3600;
    clause.threshold = std::round(ticks * clause.threshold) / ticks;
  } else {
    clause.threshold = RoundedTo(clause.threshold, step);
  }
  return clause;
}

}  // namespace rbfnet
