#include "process/runs.h"

#include "core/moments.h"

namespace rbfnet {
namespace {

// For each distinct point, the rows that are at it.
std::vector<std::vector<Index>> RowsByPoint(MatrixView inputs) {
  constexpr double kSame = 1e-6;
  const Vector ranges = RangesOf(inputs);
  std::vector<std::vector<Index>> points;
  for (Index i = 0; i < inputs.rows(); ++i) {
    const auto same = std::ranges::find_if(points, [&](const std::vector<Index>& rows) {
      for (Index k = 0; k < inputs.cols(); ++k) {
        if (std::abs(inputs(i, k) - inputs(rows[0], k)) > kSame * ranges[k]) return false;
      }
      return true;
    });
    (same == points.end() ? points.emplace_back() : *same).push_back(i);
  }
  return points;
}

}  // namespace

Vector RangesOf(MatrixView points) {
  Vector ranges;
  for (const Moments& moments : ColumnMoments(points, Vector(points.rows(), 1)))
    ranges.push_back(moments.deviation > 0 ? moments.high - moments.low : 0);
  return ranges;
}

Probes::Probes(Matrix at) : points(std::move(at)) {
  for (Index i = 0; i < count(); ++i) observations.push_back({i});
}

Runs Runs::Of(const Sample& rows, MatrixView gradients) {
  const std::vector<std::vector<Index>> at = RowsByPoint(rows.inputs);
  const Index inputs = rows.inputs.cols();
  const Index outputs = rows.targets.cols();
  const double usual_weight = Quantile(rows.weights, 0.5);
  const Matrix seen = gradients.empty() ? rows.targets : SideBySide(rows.targets, gradients);

  Runs runs(Matrix(std::ssize(at), inputs));
  runs.scatter.resize(outputs);
  runs.run_of_row.resize(rows.rows());
  Matrix values(runs.count(), outputs);
  for (Index run = 0; run < runs.count(); ++run) {
    const Vector weights = rbfnet::Take(rows.weights, at[run]);
    const std::vector<Moments> means = ColumnMoments(TakeRows(seen, at[run]), weights);
    const std::vector<Moments> place = ColumnMoments(TakeRows(rows.inputs, at[run]), weights);
    std::ranges::transform(place, runs.points.Row(run).begin(), &Moments::mean);
    runs.weights.push_back(Sum(weights) / usual_weight);
    for (const Index row : at[run]) runs.run_of_row[row] = run;
    for (Index o = 0; o < outputs; ++o) {
      values(run, o) = means[o].mean;
      runs.scatter[o] += runs.weights[run] * Square(means[o].deviation);
    }
    // Copies of one answer say nothing of the noise: the file may just list a run twice.
    if (means[0].deviation > 0) runs.repeats += std::ssize(weights) - 1;
    for (Index k = 0; k < inputs && !gradients.empty(); ++k) {
      if (means[outputs + k].weight == 0) continue;
      runs.observations.push_back({run, k});
      Vector slopes(outputs);
      for (Index o = 0; o < outputs; ++o) slopes[o] = means[outputs + o * inputs + k].mean;
      values.Append(AsRow(slopes));
    }
  }
  runs.values = Transposed(values);
  return runs;
}

Runs Runs::Take(std::span<const Index> chosen) const {
  Runs taken(TakeRows(points, chosen));
  taken.weights = rbfnet::Take(weights, chosen);
  taken.scatter.resize(values.rows());
  std::vector<Index> kept(std::from_range, chosen);
  for (Index a = count(); a < size(); ++a) {
    const auto found = std::ranges::find(chosen, observations[a].point);
    if (found == chosen.end()) continue;
    taken.observations.push_back({found - chosen.begin(), observations[a].input});
    kept.push_back(a);
  }
  taken.values = Transposed(TakeRows(Transposed(values), kept));
  return taken;
}

Runs Runs::Head(Index most) const {
  return size() <= most ? *this : Take(Iota(std::max<Index>(1, count() * most / size())));
}

}  // namespace rbfnet
