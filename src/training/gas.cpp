#include <map>
#include <utility>

#include "core/random.h"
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
constexpr Index kSamplesPerUnit = 20;  // More samples between insertions as the gas grows.
constexpr double kErrorKept = 0.3;     // From one insertion to the next.

struct Node {
  Vector center;
  Vector weights;
  double width = 1;
  double error = 0;
  std::map<Index, int> ages = {};  // Of the edge to each neighbour.
};

class Gas {
 public:
  Gas(MatrixView seeds, Index outputs, double spread) {
    for (Index j = 0; j < seeds.rows(); ++j)
      nodes_.push_back({{seeds.Row(j).begin(), seeds.Row(j).end()}, Vector(outputs), spread});
    if (size() > 1) Link(0, 1);
  }

  // The edges are not kept with a network. Each unit gets one to its nearest, and the rows soon add
  // the rest.
  Gas(const Context& context, const Network& start) {
    const Units& units = start.units();
    const Matrix outputs = start.Predict(context, units.centers);
    for (Index j = 0; j < units.count(); ++j) {
      nodes_.push_back({{units.centers.Row(j).begin(), units.centers.Row(j).end()},
                        {outputs.Row(j).begin(), outputs.Row(j).end()},
                        std::ranges::min(units.widths.Row(j))});
    }
    if (size() == 1) nodes_.push_back(nodes_[0]);
    for (Index j = 0; j < size(); ++j) {
      const Index nearest = std::ranges::min(Iota(size()), {}, [&](Index k) {
        return k == j ? kInfinity : SquaredDistance(nodes_[j].center, nodes_[k].center);
      });
      nodes_[j].ages[nearest] = nodes_[nearest].ages[j] = 0;
    }
  }

  Index size() const { return std::ssize(nodes_); }

  // Learns from one row, and leaves its output error in `error`.
  void Learn(std::span<const double> input, std::span<const double> target, Vector& error) {
    shares_.resize(size());
    for (Index j = 0; j < size(); ++j) shares_[j] = SquaredDistance(input, nodes_[j].center);
    const Index winner = ArgMin(shares_);
    const double nearest = std::exchange(shares_[winner], kInfinity);
    const Index second = ArgMin(shares_);
    shares_[winner] = nearest;

    for (Index j = 0; j < size(); ++j) shares_[j] /= -2 * Square(nodes_[j].width);
    Softmax<double>(shares_);
    error.assign(target.begin(), target.end());
    for (Index j = 0; j < size(); ++j) AddScaled(-shares_[j], nodes_[j].weights, error);
    for (Index j = 0; j < size(); ++j) AddScaled(kDeltaStep * shares_[j], error, nodes_[j].weights);
    nodes_[winner].error += Dot(error, error);
    if (size() > 1) Adapt(winner, second, input);
  }

  // Puts a unit midway between the one with most error and its worst neighbour.
  void Insert() {
    const auto error_of = [&](Index j) { return nodes_[j].error; };
    const Index worst = std::ranges::max(Iota(size()), {}, error_of);
    const Index other = std::ranges::max_element(nodes_[worst].ages, {}, [&](const auto& edge) {
                          return error_of(edge.first);
                        })->first;
    Node middle{nodes_[worst].center, nodes_[worst].weights, nodes_[worst].width};
    Approach(middle.center, nodes_[other].center, 0.5);
    Approach(middle.weights, nodes_[other].weights, 0.5);
    nodes_[other].error /= 2;
    middle.error = nodes_[worst].error /= 2;
    nodes_.push_back(std::move(middle));
    Unlink(worst, other);
    Link(worst, size() - 1);
    Link(other, size() - 1);
    for (Node& node : nodes_) node.error *= kErrorKept;
  }

  Units ToUnits() {
    Units units{.centers = {}, .widths = {}, .normalize = true};
    Vector widths;
    for (Node& node : nodes_) {
      Resize(node);
      units.centers.Append(AsRow(node.center));
      widths.push_back(node.width);
    }
    units.widths = RoundWidths(widths, units.inputs());
    return units;
  }

 private:
  static void Approach(Vector& from, std::span<const double> to, double step) {
    Scale(from, 1 - step);
    AddScaled(step, to, from);
  }

  void Resize(Node& node) {
    double length = 0;
    for (const auto& [neighbor, age] : node.ages)
      length += std::sqrt(SquaredDistance(node.center, nodes_[neighbor].center));
    if (length > 0) node.width = length / node.ages.size();
  }

  void Link(Index a, Index b) {
    nodes_[a].ages[b] = nodes_[b].ages[a] = 0;
    Resize(nodes_[a]);
    Resize(nodes_[b]);
  }

  void Unlink(Index a, Index b) {
    nodes_[a].ages.erase(b);
    nodes_[b].ages.erase(a);
  }

  // A unit keeps its last edge: it may still shape the output, and its width needs one.
  void Adapt(Index winner, Index second, std::span<const double> input) {
    Approach(nodes_[winner].center, input, kWinnerStep);
    std::vector<Index> stale;
    for (auto& [neighbor, age] : nodes_[winner].ages) {
      Approach(nodes_[neighbor].center, input, kNeighborStep);
      nodes_[neighbor].ages[winner] = ++age;
      if (age > kMaxAge && nodes_[neighbor].ages.size() > 1) stale.push_back(neighbor);
    }
    for (const Index neighbor : stale) Unlink(winner, neighbor);
    Link(winner, second);
  }

  std::vector<Node> nodes_;
  Vector shares_;
};

}  // namespace

Units GrowGas(const Context& context, const Sample& sample, const SupervisedOptions& options,
              const Network* start) {
  const Index limit = DistinctRows(sample.inputs, options.max_units).rows();
  Gas gas = start != nullptr ? Gas(context, *start)
                             : Gas(DistinctRows(sample.inputs, std::min<Index>(2, limit)),
                                   sample.targets.cols(), Spread(sample.inputs));
  Random random(options.seed);

  Vector error;
  for (;; gas.Insert()) {
    context.Progress("growing", static_cast<double>(gas.size()) / limit);
    const Index samples =
        std::min<Index>(kSamplesPerInsertion + kSamplesPerUnit * gas.size(), 2000);
    Vector errors(sample.targets.cols());
    for (const Index row : random.Weighted(sample.weights, samples)) {
      gas.Learn(sample.inputs.Row(row), sample.targets.Row(row), error);
      for (std::size_t o = 0; o < errors.size(); ++o) errors[o] += Square(error[o]) / samples;
    }
    for (double& square : errors) square = std::sqrt(square);
    if ((options.done && options.done(gas.size(), errors)) || gas.size() >= limit)
      return gas.ToUnits();
  }
}

}  // namespace rbfnet
