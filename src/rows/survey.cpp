#include "rows/survey.h"

#include <bit>

#include "rows/groups.h"
#include "rows/targets.h"
#include "rows/training_rows.h"
#include "table/format_clues.h"
#include "table/gather.h"
#include "table/interpret.h"
#include "table/levels.h"

namespace rbfnet {
namespace {

using Hash = std::uint64_t;

constexpr Hash kNoCeiling = std::numeric_limits<Hash>::max();

// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
Hash Mix(Hash x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

Index ColumnCount(const Batch& batch) {
  return std::ssize(batch.inputs.columns) + std::ssize(batch.targets.columns);
}

// A quarter of the sample's size is shared out among the classes, on top of it.
Index Quota(const Survey& survey, Index size) {
  return survey.strata && !survey.strata->empty()
             ? std::max<Index>(1, size / (4 * std::ssize(*survey.strata)))
             : 0;
}

// The hashes above which no more rows can enter a sample.
struct Ceilings {
  Ceilings(const Survey& survey, Index size) {
    if (std::ssize(survey.entries) >= size) overall = survey.entries[size - 1].hash;
    const Index quota = Quota(survey, size);
    std::map<Hash, Index> counts;
    for (const Survey::Entry& entry : survey.entries) {
      if (quota > 0 && ++counts[entry.stratum] == quota) by_stratum[entry.stratum] = entry.hash;
    }
  }

  bool Admit(Hash hash, Hash stratum, bool stratified) const {
    if (hash <= overall || !stratified) return hash <= overall;
    const auto found = by_stratum.find(stratum);
    return found == by_stratum.end() || hash <= found->second;
  }

  Hash overall = kNoCeiling;
  std::map<Hash, Hash> by_stratum;
};

void AddStratum(Survey& survey, Hash stratum, double weight) {
  if (!survey.strata) return;
  (*survey.strata)[stratum] += weight;
  if (std::ssize(*survey.strata) > kMaxClasses) survey.strata.reset();
}

// All but the sample.
void AddTotals(const Survey& part, Survey& total) {
  total.rows += part.rows;
  total.weightless_rows += part.weightless_rows;
  total.moments.resize(std::max(total.moments.size(), part.moments.size()));
  for (std::size_t k = 0; k < part.moments.size(); ++k) total.moments[k].Merge(part.moments[k]);
  if (!part.strata) total.strata.reset();
  for (const auto& [stratum, weight] : part.strata.value_or(std::map<Hash, double>()))
    AddStratum(total, stratum, weight);
}

Batch GatherBatch(std::span<const Batch* const> batches, std::span<const RowRef> rows) {
  const auto gather = [&](Table Batch::* part) {
    std::vector<const Table*> tables(batches.size());
    std::ranges::transform(batches, tables.begin(),
                           [&](const Batch* batch) { return &(batch->*part); });
    return GatherTable(tables, rows, part == &Batch::targets);
  };
  return {gather(&Batch::inputs), gather(&Batch::targets), {}, gather(&Batch::groups)};
}

void ApplyFormats(const SurveyPlan& plan, Batch& batch) {
  std::size_t k = 0;
  for (Table* table : {&batch.inputs, &batch.targets}) {
    for (Column& column : table->columns) {
      if (k < plan.formats.size()) column.format = column.format.Or(plan.formats[k++]);
    }
  }
}

// Gives a cell the same hash in every batch, whatever the numbering of the levels there.
struct HashedColumn {
  explicit HashedColumn(const Column& borrowed) : cells(borrowed) {
    for (const std::string& level : cells.levels)
      of_levels.push_back(std::hash<std::string>()(LevelKey(level)));
  }

  Hash Of(double cell) const {
    if (std::isnan(cell)) return 1;
    return of_levels.empty() ? std::bit_cast<Hash>(cell + 0.0)
                             : of_levels.at(static_cast<Index>(cell));
  }

  const Column& cells;
  std::vector<Hash> of_levels;
};

// Hashes and measures one batch, and keeps the rows that may yet be in the sample.
class BatchSurveyor {
 public:
  BatchSurveyor(const Batch& batch, const SurveyPlan& plan, const Ceilings& ceilings, bool stratify)
      : batch_(batch),
        seed_(Mix(plan.seed + 1)),
        ceilings_(ceilings),
        stratify_(stratify && batch.targets.columns.size() == 1) {
    ApplyFormats(plan, batch_);
    for (Table* table : {&batch_.inputs, &batch_.targets}) {
      for (Column& column : table->columns) {
        const ColumnKind kind = plan.kinds.empty() ? column.kind : plan.kinds.at(columns_.size());
        if (column.has_levels() && (kind == ColumnKind::kNumber || kind == ColumnKind::kTime))
          column = AsNumbers(*table, column, kind);
        if (table == &batch_.targets) RequireFull(*table, column, "target");
        columns_.emplace_back(column);
      }
    }
    for (const Column& column : batch_.groups.columns) groups_.emplace_back(column);
  }

  Survey Run(const Context& context) const {
    constexpr Index kRangeRows = 4096;
    const Index ranges = CeilDiv(batch_.inputs.rows, kRangeRows);
    std::vector<Survey> parts(ranges);
    std::vector<std::vector<RowRef>> chosen(ranges);
    context.ParallelFor(ranges, [&](Index n) {
      parts[n] =
          Measure(n * kRangeRows, std::min((n + 1) * kRangeRows, batch_.inputs.rows), chosen[n]);
    });
    Survey survey;
    std::vector<RowRef> rows;
    for (Index n = 0; n < ranges; ++n) {
      AddTotals(parts[n], survey);
      survey.entries.insert(survey.entries.end(), parts[n].entries.begin(), parts[n].entries.end());
      rows.insert(rows.end(), chosen[n].begin(), chosen[n].end());
    }
    survey.sample = GatherBatch(std::vector{&batch_}, rows);
    return survey;
  }

 private:
  Survey Measure(Index first, Index end, std::vector<RowRef>& chosen) const {
    std::vector<Index> rows = Iota(end - first, first);
    std::erase_if(rows, [&](Index i) { return !batch_.weights.empty() && batch_.weights[i] == 0; });
    const Vector weights =
        batch_.weights.empty() ? Vector(rows.size(), 1) : Take(batch_.weights, rows);
    Survey survey{.rows = std::ssize(rows), .weightless_rows = end - first - std::ssize(rows)};
    if (!stratify_) survey.strata.reset();

    std::vector<Hash> hashes(rows.size(), seed_);
    Vector cells(rows.size());
    for (const HashedColumn& group : groups_) {
      for (std::size_t n = 0; n < rows.size(); ++n)
        hashes[n] = Mix(hashes[n] + group.Of(group.cells[rows[n]]));
    }
    for (const HashedColumn& column : columns_) {
      for (std::size_t n = 0; n < rows.size(); ++n) {
        cells[n] = column.cells[rows[n]];
        if (std::isinf(cells[n])) FailInfinite(batch_.inputs.Where(rows[n], column.cells));
        hashes[n] = Mix(hashes[n] + column.Of(cells[n]));
      }
      survey.moments.push_back(column.of_levels.empty() ? MomentsOf(cells, weights) : Moments{});
    }
    for (std::size_t n = 0; n < rows.size(); ++n) {
      const Hash stratum = columns_.back().Of(cells[n]);
      AddStratum(survey, stratum, weights[n]);
      if (!ceilings_.Admit(hashes[n], stratum, survey.strata.has_value())) continue;
      survey.entries.push_back({hashes[n], stratum, weights[n], 1});
      chosen.push_back({0, rows[n]});
    }
    return survey;
  }

  Batch batch_;
  Hash seed_;
  const Ceilings& ceilings_;
  bool stratify_;
  std::vector<HashedColumn> columns_;
  std::vector<HashedColumn> groups_;
};

}  // namespace

SurveyPlan SurveyPlan::For(const Context& context, const FitOptions& options) {
  SurveyPlan plan{400'000, std::min(16e6, context.memory() / 200),
                  std::max<Index>(4000, 4 * options.unit_count.value_or(0)), options.seed,
                  options.task != Task::kRegression};
  plan.in_time = options.validation == Validation::kTime;
  // Units that are given need rows only to judge by, and to precondition with.
  const auto* centers = std::get_if<Matrix>(&options.centers);
  if (centers != nullptr && !std::holds_alternative<WidthRule>(options.widths) &&
      options.refine != true) {
    const Index features =
        centers->rows() * (options.consequent == Consequent::kLinear ? 1 + centers->cols() : 1);
    plan.most_rows = std::clamp<Index>(32 * features, 20'000, plan.most_rows);
  }
  return plan;
}

Index SurveyPlan::SampleRows(Index columns) const {
  return std::max(
      fewest_rows,
      std::min(most_rows, static_cast<Index>(most_values / std::max<Index>(columns, 1))));
}

Survey Survey::Of(const Context& context, const Batches& batches, const SurveyPlan& plan) {
  // The first is all that has been merged. The rest wait until they are worth a merge.
  std::vector<Survey> parts(1);
  Ceilings ceilings(parts[0], 1);
  Index waiting = 0;
  Index rows_read = 0;
  batches([&](const Batch& given) {
    context.Progress("sampling", 1);
    CheckBatch(given);
    if (given.inputs.rows == 0) return;
    if (!given.groups.columns.empty()) RequireFull(given.groups, given.groups.columns[0], "group");
    const Batch batch =
        plan.in_time ? WithPositions(given, given.first_position + rows_read) : given;
    rows_read += batch.inputs.rows;
    parts.push_back(
        BatchSurveyor(batch, plan, ceilings, plan.stratify && parts[0].strata).Run(context));
    waiting += std::ssize(parts.back().entries) + 1000;
    const Index size = plan.SampleRows(ColumnCount(batch));
    if (2 * waiting < size) return;
    Survey merged = Merged(parts, plan);
    parts.clear();
    ceilings = Ceilings(parts.emplace_back(std::move(merged)), size);
    waiting = 0;
  });
  return Merged(parts, plan);
}

Survey Survey::Merged(std::span<const Survey> parts, const SurveyPlan& plan) {
  Survey total;
  std::vector<const Batch*> batches;
  std::vector<const Survey*> owners;
  std::vector<std::tuple<Hash, int, int>> order;
  for (const Survey& part : parts) {
    AddTotals(part, total);
    if (part.rows == 0) continue;
    for (int n = 0; n < std::ssize(part.entries); ++n)
      order.emplace_back(part.entries[n].hash, batches.size(), n);
    batches.push_back(&part.sample);
    owners.push_back(&part);
  }
  if (batches.empty()) return total;
  std::ranges::sort(order);

  const Index size = plan.SampleRows(ColumnCount(*batches[0]));
  const Index quota = Quota(total, size);
  std::map<Hash, Index> counts;
  std::vector<RowRef> rows;
  for (const auto& [hash, part, n] : order) {
    const Entry& entry = owners[part]->entries[n];
    if (!rows.empty() && total.entries.back().hash == hash) {
      total.entries.back().weight += entry.weight;
      total.entries.back().copies += entry.copies;
    } else if ((quota > 0 && counts[entry.stratum]++ < quota) || std::ssize(rows) < size) {
      total.entries.push_back(entry);
      rows.push_back({part, n});
    }
  }
  total.sample = GatherBatch(batches, rows);
  return total;
}

bool Survey::CorrectKinds(const FitOptions& options, SurveyPlan& plan) const {
  Vector weights;
  const auto [inputs, targets, borrowed, groups, position, gradients] =
      Representative(plan, weights);
  const ColumnKind target_kind = TaskOf(targets, options) == Task::kClassification
                                     ? ColumnKind::kCategory
                                     : ColumnKind::kNumber;
  bool corrected = false;
  for (const Table* table : {&inputs, &targets}) {
    for (const Column& column : table->columns) {
      const ColumnKind kind = table == &inputs ? InferKind(column, table->rows) : target_kind;
      const bool was_numbers_too = moments[plan.kinds.size()].weight > 0;
      corrected |= column.has_levels() && (kind != ColumnKind::kCategory || was_numbers_too);
      plan.kinds.push_back(kind);
      plan.formats.push_back(FormatClues(column).Format());
    }
  }
  return corrected;
}

bool Survey::complete() const {
  return std::transform_reduce(entries.begin(), entries.end(), Index{0}, std::plus<>(),
                               [](const Entry& entry) { return entry.copies; }) == rows;
}

Batch Survey::Representative(const SurveyPlan& plan, Vector& weights) const {
  const Index size = plan.SampleRows(ColumnCount(sample));
  std::map<Hash, double> factors;
  if (strata && !complete()) {
    double total = 0;
    double fair = 0;
    for (const auto& [stratum, weight] : *strata) total += weight;
    for (Index n = 0; n < std::ssize(entries); ++n) {
      factors[entries[n].stratum] += entries[n].weight;
      fair += n < size ? entries[n].weight : 0;
    }
    for (auto& [stratum, factor] : factors) factor = strata->at(stratum) / factor * (fair / total);
  }

  // How often text repeats tells a category from an identifier, so copies are listed as copies.
  std::vector<RowRef> listed;
  weights.clear();
  for (Index n = 0; n < std::ssize(entries); ++n) {
    const Index copies = rows <= size ? entries[n].copies : std::min<Index>(entries[n].copies, 2);
    listed.insert(listed.end(), copies, {0, n});
    weights.insert(
        weights.end(), copies,
        entries[n].weight / copies * (factors.empty() ? 1 : factors[entries[n].stratum]));
  }
  Batch batch =
      listed.size() == entries.size() ? sample : GatherBatch(std::vector{&sample}, listed);
  batch.weights = weights;
  ApplyFormats(plan, batch);
  return batch;
}

}  // namespace rbfnet
