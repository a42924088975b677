#include "model/search_box.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "table/column_index.h"
#include "table/text.h"

namespace rbfnet {

SearchBox::SearchBox(const InputMap& map, const decltype(SuggestOptions::bounds)& bounds)
    : map_(map) {
  for (const ColumnEncoding& column : map.columns()) {
    if (column.kind == ColumnKind::kTime)
      Fail<InvalidOption>("a run cannot be suggested for the date {}", Quoted(column.name));
    bounds_.push_back(column.numeric() ? std::pair(column.low, column.high)
                                       : std::pair<double, double>(0, column.levels.size()));
  }
  for (const auto& [name, range] : bounds) {
    const Index k = NumberNamedBy("bounds", map, name);
    const auto [low, high] = bounds_[k] = range;
    if (!std::isfinite(low) || !std::isfinite(high) || low > high) {
      Fail<InvalidOption>("the bounds of {} must be finite, the lower first; got {} and {}",
                          Quoted(name), low, high);
    }
  }
}

Matrix SearchBox::Rows(MatrixView points) const {
  Matrix raw(points);
  for (Index i = 0; i < raw.rows(); ++i) {
    for (Index k = 0; k < axes(); ++k) {
      const auto [low, high] = bounds_[k];
      const double value = std::lerp(low, high, points(i, k));
      raw(i, k) = map_.columns()[k].numeric() ? value
                  : high > 0                  ? std::min(std::floor(value), high - 1)
                                              : kNaN;
    }
  }
  return raw;
}

Table SearchBox::AsTable(MatrixView raw) const {
  Table table{.rows = raw.rows(), .named = map_.named()};
  for (Index k = 0; k < axes(); ++k) {
    const ColumnEncoding& known = map_.columns()[k];
    Column& column = table.columns.emplace_back(
        Column::Numbers(known.name, {std::from_range, Matrix(raw.Cols(k, 1)).flat()}));
    if (known.kind == ColumnKind::kCategory) column.kind = known.kind;
    column.levels = known.levels;
  }
  return table;
}

}  // namespace rbfnet
