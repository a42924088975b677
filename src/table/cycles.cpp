#include "table/cycles.h"

#include <set>

#include "core/fail.h"
#include "core/numeric.h"
#include "table/column_index.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {

InputMap WithPeriods(const InputMap& map, const std::map<std::string, double>& periods) {
  if (periods.empty()) return map;
  std::vector<ColumnEncoding> columns = map.columns();
  Table names;
  for (const ColumnEncoding& column : columns) names.columns.push_back({.name = column.name});
  ColumnIndex index(names);
  for (const auto& [name, period] : periods) {
    const double position = index.Find(name).value_or(std::lround(PlainNumber(name).value_or(-1)));
    if (position < 0 || position >= std::ssize(columns))
      Fail<InvalidOption>("periodic names {}, but the inputs are {}", Quoted(name),
                          QuotedList(names.Names()));
    ColumnEncoding& column = columns[static_cast<Index>(position)];
    if (!column.numeric())
      Fail<InvalidOption>("periodic names {}, which holds categories and not numbers",
                          Quoted(column.name));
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
