#include "rows/wild_targets.h"

#include "core/format.h"
#include "table/learn_warps.h"
#include "table/text.h"

namespace rbfnet {

Matrix TameTargetBounds(const Context& context, const Table& targets, std::span<const Index> rows,
                        std::span<const Moments> known) {
  constexpr Index kFewestRows = 50;
  constexpr double kWildShare = 0.003;  // More would be a kind of row, which the model may learn.
  if (std::ssize(rows) < kFewestRows) return {};
  Matrix bounds(std::ssize(targets.columns), 2);
  bool any = false;
  for (Index o = 0; o < bounds.rows(); ++o) {
    const Column& column = targets.columns[o];
    Vector values;
    for (const Index row : rows) values.push_back(column[row]);
    if (!known.empty()) values.append_range(std::array{known[o].low, known[o].high});
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) continue;
    std::ranges::sort(values);
    const auto [low, high] = TameRange(values, {kWildShare, kInfinity});
    bounds(o, 0) = low > values.front() ? low : -kInfinity;
    bounds(o, 1) = high < values.back() ? high : kInfinity;
    if (low == values.front() && high == values.back()) continue;
    any = true;
    const double wildest =
        values.back() - high > low - values.front() ? values.back() : values.front();
    const auto row = std::ranges::find(rows, wildest, [&](Index i) { return column[i]; });
    context.Note(
        Format("{}: the target {:.6g} stands far apart from the rest, which lie from {:.6g} to "
               "{:.6g}. It and any like "
               "it count as the nearer of those, in the held-out error too. Check it; if it is "
               "right, pass warp=False",
               known.empty() ? targets.Where(*row, column) : "column " + Quoted(column.name),
               wildest, low, high));
  }
  return any ? bounds : Matrix();
}

}  // namespace rbfnet
