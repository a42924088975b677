#include "rbfnet/table/encoder.h"

#include "core/fail.h"
#include "core/moments.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

void FitNumber(std::span<const double> values, std::span<const double> weights, bool standardize,
               ColumnEncoding& encoding) {
  const Moments moments = MomentsOf(values, weights);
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
                 std::span<const double> weights, ColumnEncoding& encoding) {
  Vector shares(column.levels.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] >= 0) shares[static_cast<Index>(codes[i])] += weights[i];
    encoding.flags_empty |= std::isnan(codes[i]);
  }
  std::vector<Index> kept = LargestFirst(shares);
  kept.resize(std::min(kMaxIndicators, std::ssize(shares) - std::ranges::count(shares, 0.0)));
  std::ranges::sort(kept);
  for (const Index k : kept) encoding.levels.push_back(column.levels[k]);
}

Column AlignCategory(const Context& context, const Table& table, const Column& column,
                     const ColumnEncoding& encoding) {
  const Column text =
      column.has_levels() ? column : AsCategory(column, table.rows, LevelRole::kLabel);
  const Vector codes = MatchLevels(text, encoding.levels);
  const std::vector<Index> counts = CountLevels(text, table.rows);
  std::vector<std::string> unknown;
  Index rows = 0;
  for (Index k = 0; k < std::ssize(codes); ++k) {
    if (codes[k] != -1 || counts[k] == 0) continue;
    unknown.push_back(text.levels[k]);
    rows += counts[k];
  }
  if (rows > 0) {
    context.Note(
        fmt::format("column {}: {} of {} rows have an unseen or rare category, taken as none of "
                    "the known ones: {}",
                    Quoted(encoding.name), rows, table.rows, QuotedList(unknown)));
  }
  return MapLevels(text, table.rows, codes);
}

// A number where a date belongs, such as 20240131 or a spreadsheet's serial, counts from an unknown
// day.
void RequireSameKind(const Table& table, const Column& column, const ColumnEncoding& encoding) {
  if (column.has_levels() || column.kind == encoding.kind || !table.named) return;
  for (Index i = 0; i < table.rows; ++i) {
    if (std::isnan(column[i])) continue;
    Fail("{}: the model was fitted on {} here", table.Where(i, column),
         encoding.kind == ColumnKind::kTime ? "dates, such as 2024-01-31, not numbers,"
                                            : "numbers, not dates,");
  }
}

}  // namespace

Encoder::Encoder(std::vector<ColumnEncoding> columns, bool named)
    : columns_(std::move(columns)), named_(named) {
  using enum Input::Role;
  for (Index k = 0; k < std::ssize(columns_); ++k) {
    const ColumnEncoding& column = columns_[k];
    if (column.numeric()) inputs_.push_back({kValue, k});
    for (Index level = 0; level < std::ssize(column.levels); ++level)
      inputs_.push_back({kLevel, k, level});
    if (column.flags_empty) inputs_.push_back({kEmptyFlag, k});
  }
  for (const Input& input : inputs_) {
    shifts_.push_back(input.role == kValue ? columns_[input.column].shift : 0);
    scales_.push_back(input.role == kValue ? columns_[input.column].scale : 1);
  }
}

Encoder Encoder::Fit(const Context& context, const Table& table, std::span<const Index> rows,
                     std::span<const double> weights, bool standardize) {
  std::vector<ColumnEncoding> encodings(table.columns.size());
  const auto fit_column = [&](Index k) {
    const Column& column = table.columns[k];
    encodings[k] = {column.name, column.kind};
    Vector values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](Index row) { return column[row]; });
    if (encodings[k].numeric()) FitNumber(values, weights, standardize, encodings[k]);
    if (column.kind == ColumnKind::kCategory) FitCategory(column, values, weights, encodings[k]);
  };
  context.ParallelRanges(std::ssize(encodings), 50 * std::ssize(rows),
                         [&](Index first, Index count) {
                           for (Index k = first; k < first + count; ++k) fit_column(k);
                         });
  return {std::move(encodings), table.named};
}

std::vector<std::string> Encoder::InputNames() const {
  std::vector<std::string> names;
  for (const ColumnEncoding& column : columns_) {
    if (column.numeric()) names.push_back(column.name);
    for (const std::string& level : column.levels) names.push_back(column.name + "=" + level);
    if (column.flags_empty) names.push_back(column.name + " is empty");
  }
  return names;
}

Table Encoder::Align(const Context& context, const Table& table) const {
  const auto found = [&](const ColumnEncoding& column) {
    return table.Find(column.name).has_value();
  };
  const bool same_width = table.columns.size() == columns_.size();
  if (table.raw && same_width) return table;
  const bool by_name = table.named && named_;
  const bool by_position =
      !by_name && (same_width || table.source.empty() || !std::ranges::all_of(columns_, found));
  if (by_position && !same_width) {
    Fail(
        "the table has {} columns, but the model takes {}; without names, columns are matched by "
        "position",
        table.columns.size(), columns_.size());
  }
  Table aligned = table;
  aligned.raw = true;
  aligned.columns.clear();
  for (Index k = 0; k < std::ssize(columns_); ++k) {
    const ColumnEncoding& encoding = columns_[k];
    if (encoding.kind == ColumnKind::kIgnored) {
      aligned.columns.push_back({.name = encoding.name, .cells = &kNaN, .stride = 0});
      continue;
    }
    const bool in_place =
        by_position || (k < std::ssize(table.columns) && table.columns[k].name == encoding.name);
    const Column& column = table.columns[in_place ? k : table.Require(encoding.name)];
    if (!encoding.numeric()) {
      aligned.columns.push_back(AlignCategory(context, table, column, encoding));
      continue;
    }
    RequireSameKind(table, column, encoding);
    aligned.columns.push_back(column.has_levels() ? AsNumbers(table, column, encoding.kind)
                                                  : column);
  }
  return aligned;
}

void Encoder::Encode(MatrixView raw, MutableView inputs) const {
  for (Index i = 0; i < raw.rows(); ++i) {
    double* out = inputs.Row(i).data();
    const double* cell = raw.Row(i).data();
    for (const ColumnEncoding& column : columns_) {
      const double value = *cell++;
      const bool empty = std::isnan(value);
      if (column.numeric()) *out++ = ((empty ? column.fill : value) - column.shift) / column.scale;
      for (Index level = 0; level < std::ssize(column.levels); ++level)
        *out++ = value == level ? 1 : 0;
      if (column.flags_empty) *out++ = empty ? 1 : 0;
    }
  }
}

Matrix Encoder::Encode(MatrixView raw) const {
  Matrix inputs(raw.rows(), width());
  Encode(raw, inputs);
  return inputs;
}

Matrix GatherRows(const Table& table, std::span<const Index> rows) {
  Matrix raw(std::ssize(rows), std::ssize(table.columns));
  for (Index i = 0; i < raw.rows(); ++i) {
    for (Index k = 0; k < raw.cols(); ++k) {
      raw(i, k) = table.columns[k][rows[i]];
      if (std::isinf(raw(i, k))) FailInfinite(table.Where(rows[i], table.columns[k]));
    }
  }
  return raw;
}

Matrix GatherRows(const Table& table) { return GatherRows(table, Iota(table.rows)); }

}  // namespace rbfnet
