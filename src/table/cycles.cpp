#include "table/cycles.h"

#include <set>

#include "core/numeric.h"
#include "table/column_index.h"

namespace rbfnet {

InputMap WithPeriods(const InputMap& map, const std::map<std::string, double>& periods) {
  if (periods.empty()) return map;
  std::vector<ColumnEncoding> columns = map.columns();
  for (const auto& [name, period] : periods) {
    ColumnEncoding& column = columns[NumberNamedBy("periodic", map, name)];
    column.periods = {period};
    column.wraps = true;
  }
  return {std::move(columns), map.named()};
}

InputMap WithCalendar(const InputMap& map, MatrixView raw) {
  constexpr double kPhasesPerCycle = 48;
  std::vector<ColumnEncoding> columns = map.columns();
  for (Index k = 0; k < std::ssize(columns); ++k) {
    ColumnEncoding& column = columns[k];
    if (column.kind != ColumnKind::kTime || column.wraps) continue;
    for (const double period : {kDay, kWeek, kYear}) {
      std::set<double> phases;
      for (Index i = 0; i < raw.rows(); ++i) {
        if (!std::isnan(raw(i, k)))
          phases.insert(std::round(kPhasesPerCycle * std::fmod(raw(i, k), period) / period));
      }
      if (phases.size() > 2 && column.high - column.low >= 1.5 * period)
        column.periods.push_back(period);
    }
  }
  return {std::move(columns), map.named()};
}

}  // namespace rbfnet
