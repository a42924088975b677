#include "core/random.h"
#include "kernels/kernels.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/training/placement.h"
#include "rbfnet/widths/widths.h"

namespace rbfnet {
namespace {

// Fritzke's steps suit a gas that follows the inputs. This one has to stay where the error put it.
constexpr double kWinnerStep = 0.02;
constexpr double kNeighborStep = 0.0006;
constexpr double kDeltaStep = 0.3;
constexpr int kMaxAge = 50;
constexpr Index kSamplesPerInsertion = 100;
constexpr Index kMostSamples = 1000;
constexpr Index kSamplesPerUnit = 20;  // More samples between insertions as the gas grows.
constexpr double kErrorKept = 0.3;     // From one insertion to the next.

struct Edge {
  Index neighbor = 0;
  Index born = 0;  // An edge ages as either end wins, so this is their wins at its last renewal.
};

struct Node {
  double error = 0;
  Index wins = 0;
  std::vector<Edge> edges = {};
};

// Centres, weights and sharpness have a column for each unit, so that one row meets them all in
// vectors.
class Gas {
 public:
  // Each unit starts with an edge to its nearest, and the rows soon add the rest.
  Gas(MatrixView centers, MatrixView weights, std::span<const double> widths, Index capacity)
      : nodes_(centers.rows()),
        centers_(centers.cols(), kernels::Padded<double>(std::max(capacity, size()))),
        weights_(weights.cols(), centers_.cols()),
        sharpness_(centers_.cols()),
        shares_(2, centers_.cols()),
        steps_(weights.cols(), 1) {
    Copy(Transposed(centers), centers_.Cols(0, size()));
    Copy(Transposed(weights), weights_.Cols(0, size()));
    for (Index j = 0; j < size(); ++j) sharpness_[j] = 1 / Square(widths[j]);
    for (Index j = 0; size() > 1 && j < size(); ++j) {
      const Index nearest = std::ranges::min(
          Iota(size()), {}, [&](Index k) { return k == j ? kInfinity : Distance(j, k); });
      Renew(j, nearest);
    }
  }

  Index size() const { return std::ssize(nodes_); }

  // Learns from one row, and adds the square of each output's error to `errors`.
  void Learn(MatrixView input, std::span<const double> target, std::span<double> errors) {
    const kernels::Kernels<double>& simd = kernels::Best();
    const Index width = kernels::Padded<double>(size());
    const MutableView shares = shares_.Rows(0, 1).Cols(0, width);
    kernels::BestForSites().gaps(input, centers_.Cols(0, width), shares);
    const auto [winner, second] = TwoLeast(shares.Row(0).first(size()));

    std::ranges::transform(shares.Row(0), sharpness_, shares.data(), std::multiplies<>());
    Fill(shares.Cols(size(), width - size()), 1e300);
    simd.activate_rows(Basis::kGaussian, true, shares, shares_.Rows(1, 1).Cols(0, width));
    simd.dot_rows(weights_.Cols(0, width), shares, steps_);
    for (Index o = 0; o < steps_.rows(); ++o) {
      const double error = target[o] - steps_(o, 0);
      errors[o] += Square(error);
      nodes_[winner].error += Square(error);
      steps_(o, 0) = kDeltaStep * error;
    }
    simd.multiply(steps_, shares, weights_.Cols(0, width), kernels::Mode::kAdd);
    if (size() > 1) Adapt(winner, second, input.Row(0));
  }

  // Puts a unit midway between the one with most error and its worst neighbour.
  void Insert() {
    const auto error_of = [&](Index j) { return nodes_[j].error; };
    const Index worst = std::ranges::max(Iota(size()), {}, error_of);
    const auto& edges = nodes_[worst].edges;
    const Index other =
        edges.empty() ? worst : std::ranges::max_element(edges, {}, [&](const auto& edge) {
                                  return error_of(edge.neighbor);
                                })->neighbor;
    const Index middle = size();
    for (Matrix* part : {&centers_, &weights_}) {
      for (Index k = 0; k < part->rows(); ++k)
        (*part)(k, middle) = ((*part)(k, worst) + (*part)(k, other)) / 2;
    }
    sharpness_[middle] = sharpness_[worst];
    nodes_[other].error /= 2;
    nodes_[worst].error /= 2;
    nodes_.push_back({nodes_[worst].error});
    Unlink(worst, other);
    Link(worst, middle);
    Link(other, middle);
    for (Node& node : nodes_) node.error *= kErrorKept;
  }

  Units ToUnits() {
    Vector widths(size());
    for (Index j = 0; j < size(); ++j) {
      Resize(j);
      widths[j] = 1 / std::sqrt(sharpness_[j]);
    }
    return {.centers = Transposed(centers_.Cols(0, size())),
            .widths = Geometry::Round(widths, centers_.rows()),
            .normalize = true};
  }

 private:
  static std::pair<Index, Index> TwoLeast(std::span<const double> values) {
    std::pair<Index, Index> least(0, 0);
    double next = kInfinity;
    for (Index j = 1; j < std::ssize(values); ++j) {
      if (values[j] >= next) continue;
      least =
          values[j] < values[least.first] ? std::pair(j, least.first) : std::pair(least.first, j);
      next = values[least.second];
    }
    return least;
  }

  double Distance(Index a, Index b) const {
    double square = 0;
    for (Index k = 0; k < centers_.rows(); ++k) square += Square(centers_(k, a) - centers_(k, b));
    return std::sqrt(square);
  }

  void Approach(Index unit, std::span<const double> to, double step) {
    for (Index k = 0; k < centers_.rows(); ++k)
      centers_(k, unit) += step * (to[k] - centers_(k, unit));
  }

  void Resize(Index unit) {
    double length = 0;
    for (const Edge& edge : nodes_[unit].edges) length += Distance(unit, edge.neighbor);
    if (length > 1e-100) sharpness_[unit] = Square(nodes_[unit].edges.size() / length);
  }

  // Returns whether the edge is new.
  bool Renew(Index a, Index b) {
    const bool existed = Unlink(a, b);
    const Index born = nodes_[a].wins + nodes_[b].wins;
    nodes_[a].edges.push_back({b, born});
    nodes_[b].edges.push_back({a, born});
    return !existed;
  }

  void Link(Index a, Index b) {
    Renew(a, b);
    Resize(a);
    Resize(b);
  }

  bool Unlink(Index a, Index b) {
    std::erase_if(nodes_[a].edges, [&](Edge edge) { return edge.neighbor == b; });
    return std::erase_if(nodes_[b].edges, [&](Edge edge) { return edge.neighbor == a; }) > 0;
  }

  // A unit keeps its last edge: it may still shape the output, and its width needs one.
  void Adapt(Index winner, Index second, std::span<const double> input) {
    Approach(winner, input, kWinnerStep);
    const Index wins = ++nodes_[winner].wins;
    std::vector<Index> stale;
    for (const auto [neighbor, born] : nodes_[winner].edges) {
      Approach(neighbor, input, kNeighborStep);
      const Node& other = nodes_[neighbor];
      if (wins + other.wins - born > kMaxAge && other.edges.size() > 1) stale.push_back(neighbor);
    }
    for (const Index neighbor : stale) Unlink(winner, neighbor);
    // The centres move little in a step, so the widths can lag a few behind.
    const bool linked = Renew(winner, second);
    if (linked || wins % 4 == 0) Resize(winner);
    if (linked) Resize(second);
  }

  std::vector<Node> nodes_;
  Matrix centers_;
  Matrix weights_;
  Vector sharpness_;  // One over each width's square.
  Matrix shares_;     // Working memory, as is the next.
  Matrix steps_;
};

Gas FirstGas(const Context& context, const Sample& sample, const Network* start, Index capacity) {
  if (start == nullptr) {
    const Matrix seeds = DistinctRows(sample.inputs, std::min<Index>(2, capacity));
    return {seeds, Matrix(seeds.rows(), sample.targets.cols()), Vector(2, Spread(sample.inputs)),
            capacity};
  }
  const Units& units = start->units();
  Vector widths(units.count());
  for (Index j = 0; j < units.count(); ++j) widths[j] = std::ranges::min(units.widths.Row(j));
  return {units.centers, start->Predict(context, units.centers), widths, capacity};
}

}  // namespace

Units GrowGas(const Context& context, const Sample& sample, const SupervisedOptions& options,
              const Network* start) {
  const Index limit = DistinctRows(sample.inputs, options.max_units).rows();
  Gas gas = FirstGas(context, sample, start, limit);
  Random random(options.seed);
  for (;; gas.Insert()) {
    context.Progress("growing", static_cast<double>(gas.size()) / limit);
    // More than two passes over few rows would teach it nothing new.
    const Index most = std::clamp(2 * sample.rows(), kSamplesPerInsertion, kMostSamples);
    const Index samples = std::min(kSamplesPerInsertion + kSamplesPerUnit * gas.size(), most);
    Vector errors(sample.targets.cols());
    for (const Index row : random.Weighted(sample.weights, samples))
      gas.Learn(sample.inputs.Rows(row, 1), sample.targets.Row(row), errors);
    for (double& square : errors) square = std::sqrt(square / samples);
    if ((options.done && options.done(gas.size(), errors)) || gas.size() >= limit)
      return gas.ToUnits();
  }
}

}  // namespace rbfnet
