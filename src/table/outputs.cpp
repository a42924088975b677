#include "rbfnet/table/outputs.h"

#include <ranges>

#include "core/fail.h"
#include "core/numeric.h"
#include "table/column_index.h"
#include "table/format_clues.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr double kLargestExponent = 700;

void ClipAndNormalize(std::span<double> values) {
  const Index likeliest = ArgMax(values);
  for (double& value : values) value = std::clamp(value, 0.0, 1e300);
  const double total = Sum(values);
  if (total > 0) {
    for (double& value : values) value /= total;
  } else {
    // No output speaks for its class. The least negative still wins, by a hair.
    const double hair = values.size() > 1 ? 1e-12 : 0;
    std::ranges::fill(values, (1 - hair) / values.size());
    values[likeliest] += hair;
  }
}

Table InOrderOf(const std::vector<std::string>& names, const Table& targets) {
  if (targets.columns.size() != names.size())
    Fail("the model has {} targets, but {} were given", names.size(), targets.columns.size());
  if (!targets.named || targets.Names() == names) return targets;
  ColumnIndex index(targets);
  std::vector<std::optional<Index>> positions(names.size());
  std::ranges::transform(names, positions.begin(),
                         [&](const auto& name) { return index.Find(name); });
  if (!std::ranges::contains(positions, std::optional<Index>())) return targets.Select(names);
  for (const auto& [k, position] : std::views::enumerate(positions)) {
    if (position.value_or(k) == k) continue;
    Fail("the model's targets are {}, but {} were given; name them alike", QuotedList(names),
         QuotedList(targets.Names()));
  }
  return targets;
}

}  // namespace

Table Outputs::Match(const Table& targets) const {
  Table matched = InOrderOf(names, targets);
  for (auto&& [column, format] : std::views::zip(matched.columns, formats))
    column = InTrainedFormat(targets, column, format);
  return matched;
}

void Outputs::Apply(MutableView values) const {
  for (Index i = 0; i < values.rows(); ++i) {
    const std::span<double> row = values.Row(i);
    if (link == Link::kSoftmax) {
      Softmax(row);
    } else if (link == Link::kClipped) {
      ClipAndNormalize(row);
    } else {
      for (Index o = 0; o < values.cols(); ++o) {
        row[o] = shift[o] + scale[o] * row[o];
        if (link == Link::kLog) row[o] = std::exp(std::min(row[o], kLargestExponent));
        if (!floors.empty()) row[o] = std::max(row[o], floors[o]);
      }
    }
  }
}

double Outputs::Unit(Index output) const {
  return link == Link::kLog ? std::exp(shift[output]) : scale[output];
}

void Outputs::ToScaledAnswers(MutableView values) const {
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index o = 0; o < values.cols(); ++o) {
      if (link == Link::kLog) values(i, o) = std::exp(std::min(values(i, o), kLargestExponent));
      if (!floors.empty()) values(i, o) = std::max(values(i, o), (floors[o] - shift[o]) / scale[o]);
    }
  }
}

double Outputs::SlopeAt(Index output, double answer) const {
  if (link == Link::kLog) return answer;
  return !floors.empty() && answer == floors[output] ? 0 : scale[output];
}

}  // namespace rbfnet
