#include "rbfnet/model/trust.h"

#include <set>

#include "core/moments.h"
#include "network/hidden_layer.h"
#include "network/surgery.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/widths/widths.h"

namespace rbfnet {
namespace {

constexpr Index kMaxLandmarks = 64;
constexpr Index kMaxSizeUnits = 16;
constexpr Index kMaxScores = 200;
constexpr int kPasses = 3;

// Round clusters of the points as measured in `spreads`, as units in the points' own scale.
Units Cluster(const Context& context, Matrix points, std::span<const double> spreads, Index count,
              std::uint64_t seed) {
  for (Index i = 0; i < points.rows(); ++i)
    std::ranges::transform(points.Row(i), spreads, points.Row(i).begin(), std::divides<>());
  Units units{FitLbg(context, points, Vector(points.rows(), 1), {count, kPasses, seed}).centers,
              {}};
  for (Index j = 0; j < units.count(); ++j) {
    std::ranges::transform(units.centers.Row(j), spreads, units.centers.Row(j).begin(),
                           std::multiplies<>());
  }
  units.widths = Geometry::Tied(units.count(), spreads);
  return units;
}

// Rows of one group or spell share their errors, so the sizes that they show will not come again.
Index SizeUnitsFor(const Sample& held) {
  constexpr Index kRowsPerUnit = 20;
  if (held.in_time) return 1;
  const Index independent =
      held.groups.empty() ? held.rows() : std::ssize(std::set(std::from_range, held.groups)) / 2;
  return std::clamp<Index>(CeilDiv(independent, kRowsPerUnit), 1, kMaxSizeUnits);
}

// An interval has to hold the large errors, and where they are skewed the mean says little of
// those. So with rows enough, those above the fit come to count for more: an upper expectile.
SolveResult SolveSizes(const Context& context, const Units& units, Sample sizes, bool many_rows) {
  constexpr double kLevel = 0.85;
  for (int rounds_left = many_rows ? 2 : 0;; --rounds_left) {
    SolveResult solved = SolveOutputWeights(context, units, SampleRows(sizes), {.alpha = 3.0});
    if (rounds_left == 0) return solved;
    for (Index i = 0; i < sizes.rows(); ++i)
      sizes.weights[i] =
          2 * (Sum(sizes.targets.Row(i)) > Sum(solved.held_out.Row(i)) ? kLevel : 1 - kLevel);
  }
}

// Where the data is thin, errors grow in ways that no held-out row can show.
double Widening(double size, double at_landmarks, double remoteness) {
  return std::max(size, Intervals::kSmallestSize) * std::hypot(at_landmarks, remoteness);
}

// Fewer rows say less about the tail of their `distances`, so they get a wider margin.
double RadiusFor(const Vector& distances) {
  const double count = distances.size();
  return std::max((1.2 + 4 / count) * Quantile(distances, std::min(1.0, 0.99 + 1 / count)), 1e-3);
}

}  // namespace

Coverage::Coverage(Units units, double reach)
    : landmarks(std::move(units)),
      radius(reach),
      layer_(std::make_shared<HiddenLayer>(landmarks)) {}

Coverage Coverage::Fit(const Context& context, const Sample& rows, std::span<const double> spreads,
                       std::uint64_t seed) {
  const Index clustered = CeilDiv(rows.rows(), 2);
  Coverage coverage{Cluster(context, Matrix(rows.inputs.Rows(0, clustered)), spreads,
                            std::min(kMaxLandmarks, CeilDiv(clustered, 4)), seed)};
  coverage.radius = RadiusFor(coverage.Remoteness(rows.inputs.Rows(rows.rows() / 2, clustered)));
  return coverage;
}

Coverage Coverage::OnRuns(Matrix runs, std::span<const double> spreads) {
  const Index count = runs.rows();
  Coverage coverage({std::move(runs), Geometry::Tied(count, spreads)});
  if (count > 1)
    coverage.radius = RadiusFor(coverage.RemotenessOfOthers(coverage.landmarks.centers));
  return coverage;
}

Vector Coverage::RemotenessOfOthers(MatrixView inputs) const {
  Matrix squares(layer_->count(), PaddedRows(inputs.rows()));
  layer_->Distances(inputs, squares);
  Matrix by_row = Transposed(squares);
  Vector remoteness(inputs.rows());
  for (Index i = 0; i < inputs.rows(); ++i) {
    const std::span<double> row = by_row.Row(i);
    row[ArgMin(row)] = kInfinity;
    remoteness[i] = std::sqrt(std::max(row[ArgMin(row)], 0.0)) / radius;
  }
  return remoteness;
}

Coverage::Neighbors Coverage::Nearest(MatrixView inputs) const {
  const HiddenLayer& layer = *layer_;
  Neighbors nearest{std::vector<Index>(inputs.rows()), Vector(inputs.rows(), kInfinity)};
  Matrix squares(layer.count(), kTileRows);
  ForEachPiece(inputs.rows(), kTileRows, [&](Index top, Index rows) {
    layer.Distances(inputs.Rows(top, rows), squares);
    double* __restrict const least = &nearest.remoteness[top];
    Index* __restrict const landmark = &nearest.landmarks[top];
    for (Index j = 0; j < layer.count(); ++j) {
      for (Index i = 0; i < rows; ++i) {
        landmark[i] = squares(j, i) < least[i] ? j : landmark[i];
        least[i] = std::min(least[i], squares(j, i));
      }
    }
  });
  for (double& value : nearest.remoteness) value = std::sqrt(std::max(value, 0.0)) / radius;
  return nearest;
}

std::optional<Intervals> Intervals::Fit(const Context& context, const Coverage& coverage,
                                        const Sample& all_held, MatrixView all_predicted,
                                        std::uint64_t seed, double at_landmarks) {
  // The rows come fold after fold, so an even stride takes some from each.
  const Index rows = std::min(all_held.rows(), kHeldOutRows);
  std::vector<Index> chosen = Iota(rows);
  for (Index& row : chosen) row = row * all_held.rows() / rows;
  const Sample thinned = rows < all_held.rows() ? all_held.Take(chosen) : Sample();
  const Sample& held = rows < all_held.rows() ? thinned : all_held;
  const Matrix predicted = TakeRows(all_predicted, chosen);
  const Index outputs = predicted.cols();
  const Vector remoteness = at_landmarks < 1 ? coverage.RemotenessOfOthers(held.inputs)
                                             : coverage.Remoteness(held.inputs);
  const auto error = [&](Index i, Index o) {
    return std::abs(held.targets(i, o) - predicted(i, o));
  };
  std::vector<std::vector<Index>> measured(outputs, Iota(rows));
  // Of very many inputs, the sizes follow the prediction alone.
  const Index inputs = held.inputs.cols();
  const Index followed = inputs > kManyInputs ? 0 : inputs;
  Sample sizes{SideBySide(held.inputs.Cols(0, followed), predicted), Matrix(rows, outputs, 1),
               Vector(rows, 1)};
  constexpr Index kRowsToShowTails = 1000;  // If they are independent.
  const bool many_rows = rows >= kRowsToShowTails && held.groups.empty();
  Index fewest = rows;
  for (Index o = 0; o < outputs; ++o) {
    std::erase_if(measured[o], [&](Index i) { return std::isnan(held.targets(i, o)); });
    fewest = std::min(fewest, std::ssize(measured[o]));
    if (fewest == 0) return {};
    Vector capped;
    for (const Index i : measured[o])
      capped.push_back(error(i, o) / Widening(1, at_landmarks, remoteness[i]));
    const double cap = Quantile(
        capped, many_rows ? 0.995 : 0.97);  // One outlier must not widen its whole neighbourhood.
    for (double& size : capped) size = std::min(size, cap);
    const double mean = std::max(Sum(capped) / capped.size(), 1e-300);
    for (std::size_t n = 0; n < capped.size(); ++n)
      sizes.targets(measured[o][n], o) = capped[n] / mean;
  }

  // The prediction counts for twice all the inputs, since errors so often grow with it.
  Vector spreads(coverage.landmarks.widths.Row(0).begin(), coverage.landmarks.widths.Row(0).end());
  Scale(spreads, std::sqrt(spreads.size()));
  spreads.resize(followed);
  spreads.resize(sizes.inputs.cols(), std::sqrt(outputs / 2.0));
  Units units = Cluster(context, sizes.inputs, spreads, SizeUnitsFor(held), seed);
  units.widths.Scale(0.4);
  units.normalize = true;
  SolveResult solved = SolveSizes(context, units, std::move(sizes), many_rows);

  Matrix scores(std::min(fewest, kMaxScores), outputs);
  for (Index o = 0; o < outputs; ++o) {
    Vector errors;
    for (const Index i : measured[o])
      errors.push_back(error(i, o) / Widening(solved.held_out(i, o), at_landmarks, remoteness[i]));
    std::ranges::sort(errors);
    for (Index n = 0; n < scores.rows(); ++n)
      scores(n, o) = errors[CeilDiv((n + 1) * std::ssize(errors), scores.rows()) - 1];
  }
  const Network size(std::move(units), std::move(solved.weights));
  return Intervals{SpreadInputs(size, Iota(size.inputs(), inputs - followed), inputs + outputs),
                   std::move(scores), fewest, at_landmarks};
}

Matrix Intervals::HalfWidths(const Coverage& coverage, MatrixView inputs, MatrixView outputs,
                             double level) const {
  Matrix widths(outputs.rows(), outputs.cols(), kInfinity);
  if (!Reaches(level)) return widths;
  const double rank = std::ceil(level * (rows + 1));
  const Index step =
      std::clamp<Index>(std::lround(std::ceil(rank * scores.rows() / rows)), 1, scores.rows()) - 1;
  const Vector remoteness = coverage.Remoteness(inputs);
  size.Predict(SideBySide(inputs, outputs), widths);
  for (Index i = 0; i < widths.rows(); ++i) {
    for (Index o = 0; o < widths.cols(); ++o)
      widths(i, o) = scores(step, o) * Widening(widths(i, o), at_landmarks, remoteness[i]);
  }
  return widths;
}

}  // namespace rbfnet
