#include "induction/features.h"

#include <ranges>

#include "kernels/kernels.h"
#include "network/rounding.h"
#include "table/cycles.h"

namespace rbfnet {
namespace {

using enum Clause::Kind;

constexpr Index kBins = 32;
constexpr Index kBinningRows = 2000;
constexpr Index kListedCharacters = 60;

// Runs of the sorted values with about as many rows each. Equal values stay together.
std::vector<std::span<const double>> EvenRuns(std::span<const double> sorted) {
  std::vector<std::span<const double>> runs;
  for (Index left = kBins; !sorted.empty(); --left) {
    const auto [first, end] =
        std::ranges::equal_range(sorted, sorted[CeilDiv(std::ssize(sorted), left) - 1]);
    // A long tie gets a run of its own.
    const bool apart = left > 1 && first != sorted.begin() && end - first > first - sorted.begin();
    runs.emplace_back(sorted.begin(), apart ? first : end);
    sorted = sorted.subspan(runs.back().size());
  }
  return runs;
}

void AddTrial(Clause::Cut cut, std::span<const double> middles, Feature& feature) {
  Floats degrees(1, std::ssize(feature.counts));
  for (Index b = 0; b < std::ssize(middles); ++b)
    degrees(0, b) = static_cast<float>(
        1 / (1 + std::exp(std::clamp(cut.slope * (cut.center - middles[b]), -20.0, 20.0))));
  Clause clause = feature.form;
  clause.SetCut(cut);
  for (const bool if_empty : {false, true}) {
    if (if_empty && feature.counts.back() == 0) continue;
    degrees.flat().back() = if_empty ? 1 : 0;
    clause.if_empty = if_empty;
    feature.trials.push_back(clause);
    feature.trial_degrees.Append(degrees);
  }
}

// A sharp threshold at each cut, and softer ones at some of them.
void AddTrials(std::span<const double> cuts, std::span<const double> middles, Feature& feature) {
  const Index last = std::ssize(middles) - 1;
  for (const Index reach : {1, 4, 10}) {
    for (Index n = std::min(reach, last) / 2; n < last; n += CeilDiv(reach * last, 2 * kBins)) {
      const double below = cuts[n] - middles[std::max<Index>(0, n + 1 - reach)];
      const double above = middles[std::min(last, n + reach)] - cuts[n];
      const double width = std::sqrt(below) * std::sqrt(above) / (feature.two_valued ? 10 : 1);
      if (width > 0) AddTrial({cuts[n], 2 / width}, middles, feature);
    }
    if (feature.two_valued) return;
  }
}

void BinMeasures(const Vector& measures, Feature& feature) {
  const auto given = std::views::filter([](double measure) { return !std::isnan(measure); });
  Vector sorted(std::from_range, measures | given);
  if (sorted.empty()) sorted = {0};
  const auto [low, high] = std::ranges::minmax(sorted);
  std::tie(feature.low, feature.high) = std::pair(low, high);
  feature.two_valued = std::ranges::all_of(sorted, [&](double x) { return x == low || x == high; });
  sorted.resize(std::min(std::ssize(sorted), kBinningRows));
  sorted.append_range(std::array{low, high});
  std::ranges::sort(sorted);

  Vector cuts;
  Vector middles;
  feature.origin = sorted[sorted.size() / 2];
  double deviations = 0;
  for (const std::span<const double> run : EvenRuns(sorted)) {
    if (!middles.empty()) cuts.push_back(std::midpoint(run.front(), *std::prev(run.data())));
    middles.push_back(run[run.size() / 2]);
    deviations += std::abs(middles.back() - feature.origin) * run.size() / sorted.size();
  }
  feature.spread = deviations > 0 ? deviations : high > low ? high - low : 1;

  feature.counts.resize(middles.size() + 1);
  feature.values = Floats(1, kernels::Padded<float>(std::ssize(measures)));
  for (const auto [i, measure] : std::views::enumerate(measures)) {
    feature.values(0, i) =
        static_cast<float>(std::clamp((measure - feature.origin) / feature.spread, -1e12, 1e12));
    feature.bins.push_back(std::isnan(measure)
                               ? std::ssize(middles)
                               : std::ranges::upper_bound(cuts, measure) - cuts.begin());
    ++feature.counts[feature.bins.back()];
  }
  AddTrials(cuts, middles, feature);
}

// Reads a column back from its inputs.
class ColumnReader {
 public:
  ColumnReader(const InputMap& map, Index column, const Sample& rows)
      : map_(map),
        column_(map.columns()[column]),
        inputs_(rows.inputs.Cols(map.FirstInput(column), column_.width())) {}

  void Fill(Feature& feature) const {
    if (feature.form.soft()) {
      BinMeasures(Measures(feature.form), feature);
    } else {
      BinLevels(feature);
    }
  }

 private:
  bool Empty(Index row) const {
    return column_.flags_empty &&
           inputs_(row, (column_.has_value() ? 1 : 0) + column_.indicators()) > 0;
  }

  // The logit of a clause of slope one about zero is its measure.
  Vector Measures(Clause clause) const {
    clause.SetCut({0, 1});
    Gate gate = GateOf(map_, clause);
    gate.first = 0;
    Vector measures(inputs_.rows());
    for (Index i = 0; i < inputs_.rows(); ++i)
      measures[i] = Empty(i) ? kNaN : gate.Logit(inputs_.Row(i));
    return measures;
  }

  void BinLevels(Feature& feature) const {
    const Index levels = column_.indicators();
    feature.counts.resize(levels + 2);
    for (Index i = 0; i < inputs_.rows(); ++i) {
      const std::span<const double> indicators = inputs_.Row(i).first(levels);
      feature.bins.push_back(Empty(i) ? levels + 1
                                      : std::ranges::find(indicators, 1) - indicators.begin());
      ++feature.counts[feature.bins.back()];
    }
    Index characters = 1;
    for (const std::string& level : column_.levels) characters += std::ssize(level) + 2;
    feature.most_listed = std::max<Index>(1, kListedCharacters * levels / characters);
  }

  const InputMap& map_;
  const ColumnEncoding& column_;
  MatrixView inputs_;
};

}  // namespace

Features::Line Features::LineOf(const Clause& clause, Index first, View<float> room) const {
  const Feature& feature = Of(clause);
  View<const float> values = feature.values.Cols(first, room.cols());
  double origin = feature.origin;
  for (const Clause::Tilt tilt : clause.tilts) {
    const Feature& other = Of(tilt);
    const auto factor = static_cast<float>(tilt.factor * other.spread / feature.spread);
    for (Index i = 0; i < room.cols(); ++i)
      room(0, i) = values(0, i) + factor * other.values(0, first + i);
    values = room;
    origin += tilt.factor * other.origin;
  }
  const auto [center, slope] = clause.cut();
  return {values, static_cast<float>((center - origin) / feature.spread),
          static_cast<float>(slope * feature.spread)};
}

void Features::Degrees(const Clause& clause, Index first, View<float> degrees) const {
  const float if_empty = clause.if_empty ? 1 : 0;
  if (clause.soft()) {
    const auto [values, center, slope] = LineOf(clause, first, degrees);
    kernels::Best<float>().logistic(values, center, slope, if_empty, degrees);
    return;
  }
  const auto& [bins, counts] = std::tie(Of(clause).bins, Of(clause).counts);
  const float unlisted = clause.kind == kNoneOf ? 1 : 0;
  std::array<float, kMaxIndicators + 2> of_bins;
  std::fill_n(of_bins.begin(), counts.size(), unlisted);
  for (const Index level : clause.levels) of_bins[level] = 1 - unlisted;
  of_bins[counts.size() - 1] = if_empty;
  const Index rows = std::min(degrees.cols(), std::ssize(bins) - first);
  for (Index i = 0; i < rows; ++i) degrees(0, i) = of_bins[bins[first + i]];
}

std::optional<Clause> Feature::Opposite(Clause clause) const {
  if (clause.kind == kNear) return {};
  clause.if_empty = !clause.if_empty && (counts.back() > 0 || !clause.soft());
  constexpr std::array kOpposites = {kBelow, kAbove, kNear, kNoneOf, kOneOf};
  clause.kind = kOpposites.at(static_cast<std::size_t>(clause.kind));
  // Where it is as short, it is plainer to say which levels pass.
  const Index levels = std::ssize(counts) - 2;
  if (clause.kind != kNoneOf || counts[levels] > 0 || 2 * std::ssize(clause.levels) < levels)
    return clause;
  std::vector<Index> others;
  std::ranges::set_difference(Iota(levels), clause.levels, std::back_inserter(others));
  return Clause{.column = clause.column,
                .kind = kOneOf,
                .if_empty = clause.if_empty && counts.back() > 0,
                .levels = others};
}

Features::Features(const Context& context, const InputMap& map, const Sample& rows,
                   std::span<const int> trends) {
  for (const auto [k, column] : std::views::enumerate(map.columns())) {
    if (column.has_value()) all_.push_back({{k, kAbove}, trends[k], !column.flags_empty});
    if (column.flags_empty || column.indicators() > 0) all_.push_back({{k, kOneOf}});
    for (const double period : trends[k] == 0 ? column.periods : Vector()) {
      Clause near{.column = k, .kind = kNear, .period = period};
      const double units = ShownUnitsPerValue(map, near);
      const Index phases = period == kWeek ? 14 : 24;
      for (Index n = 0; n < phases; ++n) {
        near.phase = RoundedTo(units * period * n / phases, units * period / 50) / units;
        all_.push_back({near});
      }
    }
  }
  context.ParallelRanges(std::ssize(all_), 100 * rows.rows(), [&](Index first, Index count) {
    for (Feature& feature : std::span(all_).subspan(first, count))
      ColumnReader(map, feature.form.column, rows).Fill(feature);
  });
}

const Feature& Features::Of(const Clause& clause) const {
  const auto of_column = std::ranges::equal_range(
      all_, clause.column, {}, [](const Feature& feature) { return feature.form.column; });
  return *std::ranges::min_element(of_column, {}, [&](const Feature& feature) {
    const Clause& form = feature.form;
    return std::tuple(form.soft() != clause.soft(), form.period != clause.period,
                      std::abs(form.phase - clause.phase));
  });
}

}  // namespace rbfnet
