#include "fuzzy/cycle_text.h"

#include <numbers>

#include "core/format.h"
#include "core/numeric.h"
#include "table/cycles.h"
#include "table/times.h"

namespace rbfnet {
namespace {

constexpr Index kPhases = 720;

// Days count from 1 January 1970, a Thursday.
constexpr std::array kWeekdays = {"Thursday", "Friday",  "Saturday", "Sunday",
                                  "Monday",   "Tuesday", "Wednesday"};

std::string PhaseText(const ColumnEncoding& column, double period, double middle, double reach) {
  if (column.wraps) return Format("{:.4g} (± {:.3g})", middle, reach);
  if (period == kDay) return Format("{:.1f} h (± {:.1f})", 24 * middle, 24 * reach);
  if (period == kWeek)
    return Format("{} (± {:.1f} days)", kWeekdays[static_cast<Index>(middle) % 7], reach);
  return Format("{} (± {:.0f} days)", TimeText(std::floor(middle)).substr(5), reach);
}

}  // namespace

std::string CycleText(const ColumnEncoding& column, double period, double faint,
                      const std::function<double(double)>& cost) {
  Vector costs(kPhases);
  for (Index n = 0; n < kPhases; ++n) costs[n] = cost(2 * std::numbers::pi * n / kPhases);
  const auto [least, most] = std::ranges::minmax(costs);
  if (!(most - least > faint)) return {};
  // From the weakest phase round, each arc on which it is strong.
  const double strong = least + std::min(0.5, (most - least) / 2);
  std::vector<std::string> arcs;
  const Index start = ArgMax(costs);
  for (Index n = start + 1, length = 0; n <= start + kPhases; ++n) {
    if (costs[n % kPhases] <= strong) {
      ++length;
    } else if (length > 0) {
      const double middle = std::fmod(n - (length + 1) / 2.0, kPhases);
      arcs.push_back(
          PhaseText(column, period, period * middle / kPhases, period * length / (2 * kPhases)));
      length = 0;
    }
  }
  return Format("{} is about {}", CycleName(column, period), Join(arcs, " or "));
}

std::string CycleName(const ColumnEncoding& column, double period) {
  if (column.wraps || period == 0) return column.name;
  return Format("the {} of {}",
                period == kDay    ? "hour"
                : period == kWeek ? "weekday"
                                  : "season",
                column.name);
}

std::string PhaseName(const ColumnEncoding& column, double period, double phase) {
  if (column.wraps && (column.kind != ColumnKind::kTime || period != kDay))
    return Format("{:.12g}", phase);
  const long hours = std::lround(24 * phase);
  if (period == kDay) return Format("{}:00", hours);
  if (period == kWeek) return Format("{} {}:00", kWeekdays[hours / 24 % 7], hours % 24);
  return Format("day {} of the year", 1 + hours / 24);
}

}  // namespace rbfnet
