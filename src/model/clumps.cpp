#include "model/clumps.h"

#include <utility>

#include "core/numeric.h"
#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

constexpr Index kFewestClumps = 20;  // Fewer are the settings of an experiment, not its subjects.
constexpr Index kMostClumps = 1000;

Coverage Around(Matrix landmarks, std::span<const double> widths, double radius = 1) {
  const Index count = landmarks.rows();
  return Coverage({std::move(landmarks), Geometry::Tied(count, widths)}, radius);
}

// The spreads of the numbers in which a row and its nearest nearly agree; infinite for the rest.
Vector TightWidths(const InputMap& map, MatrixView probes, MatrixView neighbors,
                   std::span<const double> spreads, double tight_gap) {
  Vector widths(spreads.size(), kInfinity);
  Vector gaps(probes.rows());
  for (Index k = 0; k < map.width(); ++k) {
    const auto [role, column, level] = map.inputs()[k];
    if (role != InputMap::Input::Role::kValue ||
        map.columns()[column].low == map.columns()[column].high)
      continue;
    for (Index i = 0; i < probes.rows(); ++i) gaps[i] = std::abs(probes(i, k) - neighbors(i, k));
    if (Quantile(gaps, 0.5) < tight_gap * spreads[k]) widths[k] = spreads[k];
  }
  return widths;
}

// Takes each row that is over `radius` from those taken before. Nothing if that takes too many.
Matrix Thinned(const Context& context, MatrixView rows, std::span<const double> widths,
               double radius) {
  const Index most = std::min(kMostClumps, rows.rows() / 3);
  Matrix taken(rows.Rows(0, 1));
  for (Index first = 0; first < rows.rows() && taken.rows() <= most; first += kTileRows) {
    context.Poll();
    const MatrixView block = rows.Rows(first, std::min(kTileRows, rows.rows() - first));
    const Vector distances = Around(taken, widths).Remoteness(block);
    const Index earlier = taken.rows();
    for (Index i = 0; i < block.rows(); ++i) {
      const auto near = [&](Index j) {
        double square = 0;
        for (Index k = 0; k < rows.cols(); ++k)
          square += Square((block(i, k) - taken(j, k)) / widths[k]);
        return square <= Square(radius);
      };
      if (distances[i] > radius &&
          std::ranges::none_of(Iota(taken.rows() - earlier, earlier), near))
        taken.Append(block.Rows(i, 1));
    }
  }
  return taken.rows() <= most ? taken : Matrix();
}

Matrix Midpoints(MatrixView rows) {
  Matrix points(rows.rows() - 1, rows.cols());
  for (Index i = 0; i < points.rows(); ++i)
    std::ranges::transform(rows.Row(i), rows.Row(i + 1), points.Row(i).begin(),
                           [](double a, double b) { return (a + b) / 2; });
  return points;
}

// The clumps in the inputs that have `widths`, if there are any. A row is within `usual` of its
// nearest in all the inputs.
std::optional<Coverage> ClumpsIn(const Context& context, MatrixView inputs, Index probe_count,
                                 std::span<const double> widths, double usual) {
  const MatrixView probes = inputs.Rows(0, probe_count);
  const Coverage by_row =
      Around(Matrix(inputs.Rows(probe_count, inputs.rows() - probe_count)), widths);
  const double tight = Quantile(by_row.Remoteness(probes), 0.98);
  const double radius = std::max({1.6 * tight, usual, 1e-4});
  // Where rows fill their space, a point between two of them is as near to some as any probe is.
  if (Quantile(by_row.Remoteness(Midpoints(probes)), 0.5) <= radius) return {};
  Matrix landmarks = Thinned(context, inputs, widths, 0.6 * tight + 1e-6);
  if (landmarks.rows() < kFewestClumps) return {};
  for (Index k = 0; k < landmarks.cols(); ++k) {
    if (std::isinf(widths[k])) Fill(landmarks.Cols(k, 1), 0);  // The file has no use for these.
  }
  return Around(std::move(landmarks), widths, radius);
}

}  // namespace

std::optional<Coverage> FindClumps(const Context& context, const InputMap& map, MatrixView inputs,
                                   std::span<const double> spreads) {
  if (inputs.rows() < 4 * kFewestClumps) return {};
  // The probes play the part of held-out rows.
  const MatrixView probes = inputs.Rows(0, std::min<Index>(256, inputs.rows() / 5));
  const Matrix others(inputs.Rows(probes.rows(), inputs.rows() - probes.rows()));
  const Coverage::Neighbors nearest = Around(others, spreads).Nearest(probes);
  const Matrix neighbors = TakeRows(others, nearest.landmarks);

  // An input that varies within a clump can still be close between neighbours, so stricter ideas
  // of closeness get a turn too. They are in spreads.
  Vector tried;
  for (const double tight_gap : {0.15, 0.03, 0.003}) {
    const Vector widths = TightWidths(map, probes, neighbors, spreads, tight_gap);
    if (std::ranges::min(widths) == kInfinity || widths == std::exchange(tried, widths)) continue;
    if (auto clumps =
            ClumpsIn(context, inputs, probes.rows(), widths, Quantile(nearest.remoteness, 0.5)))
      return clumps;
  }
  return {};
}

}  // namespace rbfnet
