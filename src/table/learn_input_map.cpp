#include "table/learn_input_map.h"

namespace rbfnet {
namespace {

void FitNumber(const Moments& moments, bool standardize, ColumnEncoding& encoding) {
  encoding.flags_empty = moments.has_gaps;
  encoding.fill = moments.mean;
  encoding.low = moments.low;
  encoding.high = moments.high;
  if (!standardize) return;
  encoding.shift = moments.mean;
  // A constant column is measured by its own size, so that its units still do not matter.
  encoding.scale = moments.deviation > 0 ? moments.deviation
                   : moments.mean != 0   ? std::abs(moments.mean)
                                         : 1;
}

void FitCategory(const Column& column, std::span<const double> codes,
                 std::span<const double> weights, MapStyle style, Index most_uncoded,
                 ColumnEncoding& encoding) {
  Vector shares(column.levels.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] >= 0) shares[static_cast<Index>(codes[i])] += weights[i];
    encoding.flags_empty |= std::isnan(codes[i]);
  }
  std::vector<Index> kept = LargestFirst(shares);
  const Index seen =
      std::ssize(shares) - (style.declared_levels ? 0 : std::ranges::count(shares, 0.0));
  encoding.coded = style.codes && seen > (column.ordered ? kMaxIndicators : most_uncoded);
  kept.resize(encoding.coded ? seen : std::min(kMaxIndicators, seen));
  if (!encoding.coded) std::ranges::sort(kept);
  for (const Index k : kept) encoding.levels.push_back(column.levels[k]);
}

}  // namespace

InputMap LearnInputMap(const Context& context, const Table& table, std::span<const Index> rows,
                       std::span<const double> weights, MapStyle style,
                       std::span<const Moments> known) {
  std::vector<ColumnEncoding> encodings(table.columns.size());
  // Among many categories, one code for each is far less for spikes to learn than their indicators.
  constexpr Index kManyIndicators = 64;
  Index indicators = 0;
  for (const Column& column : table.columns) {
    if (column.kind == ColumnKind::kCategory)
      indicators += std::min(std::ssize(column.levels), kIndicatorsBesideCode);
  }
  const Index most_uncoded = indicators > kManyIndicators ? 2 : kIndicatorsBesideCode;
  const auto fit_column = [&](Index k) {
    const Column& column = table.columns[k];
    encodings[k] = {.name = column.name, .kind = column.kind, .format = column.format};
    Vector values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](Index row) { return column[row]; });
    if (encodings[k].numeric())
      FitNumber(known.empty() ? MomentsOf(values, weights) : known[k], style.standardize,
                encodings[k]);
    if (column.kind == ColumnKind::kCategory)
      FitCategory(column, values, weights, style, most_uncoded, encodings[k]);
  };
  context.ParallelRanges(std::ssize(encodings), 50 * std::ssize(rows),
                         [&](Index first, Index count) {
                           for (Index k = first; k < first + count; ++k) fit_column(k);
                         });
  return {std::move(encodings), table.named};
}

}  // namespace rbfnet
