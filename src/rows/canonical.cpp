#include "rows/canonical.h"

#include "core/random.h"
#include "rows/recurring.h"

namespace rbfnet {
namespace {

struct Entry {
  double key = 0;
  Index row = 0;
};

struct Run {
  std::span<Entry> entries;
  std::size_t column = 0;  // The entries agree on all before it.
};

// Sorts by one column at a time, so that keys lie side by side and most rows need only the first.
// Calls equal(run) for each run of equal rows, from the last in order to the first.
void ForEachEqualRun(std::span<Entry> entries, std::span<const Column* const> columns,
                     const auto& equal) {
  for (std::vector<Run> pending = {{entries}}; !pending.empty();) {
    const auto [run, column] = pending.back();
    pending.pop_back();
    if (run.size() == 1 || column == columns.size()) {
      equal(run);
      continue;
    }
    for (Entry& entry : run)
      entry.key = std::fmin((*columns[column])[entry.row], kInfinity);  // NaN goes last.
    std::ranges::sort(run, {}, &Entry::key);
    for (auto first = run.begin(); first != run.end();) {
      const auto last =
          std::find_if(first, run.end(), [&](Entry entry) { return entry.key != first->key; });
      pending.push_back({{first, last}, column + 1});
      first = last;
    }
  }
}

}  // namespace

CanonicalRows Canonicalize(const Batch& batch, std::uint64_t seed) {
  const std::span<const double> weights = batch.weights;
  std::vector<const Column*> columns;
  for (const Table* table : {&batch.inputs, &batch.targets, &batch.groups}) {
    for (const Column& column : table->columns) {
      if (column.kind != ColumnKind::kIgnored) columns.push_back(&column);
    }
  }
  for (const Table& table : batch.gradients) {
    for (const Column& column : table.columns) columns.push_back(&column);
  }
  const auto weight = [&](Index row) { return weights.empty() ? 1.0 : weights[row]; };
  std::vector<Entry> entries;
  for (Index row = 0; row < batch.inputs.rows; ++row) {
    if (weight(row) > 0) entries.push_back({0, row});
  }
  if (entries.empty()) return {};

  std::vector<MergedRow> merged;
  ForEachEqualRun(entries, columns, [&](std::span<Entry> run) {
    std::ranges::sort(
        run, {}, [&](Entry entry) { return weight(entry.row); });  // Fixes the rounding of the sum.
    double total = 0;
    for (const Entry entry : run) total += weight(entry.row);
    merged.push_back({run[0].row, total, std::ssize(run)});
  });
  CanonicalRows result{{}, {}, std::ssize(merged)};
  // Within groups, a row that recurs does so in many of them, and so stays apart already.
  if (batch.groups.columns.empty()) merged = PartRecurringRows(std::move(merged), columns);
  Random(seed).Shuffle(merged);
  for (const auto& [row, total, copies] : merged) {
    result.rows.push_back(row);
    result.weights.push_back(total);
  }
  return result;
}

}  // namespace rbfnet
