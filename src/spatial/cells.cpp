#include "spatial/cells.h"

#include "core/numeric.h"

namespace rbfnet {
namespace {

constexpr Index kFewestUnits = 512;
constexpr Index kMostInputs = 8;

// Smaller cells would barely shorten their lists, and would leave tiles of rows part empty.
constexpr Index kCentersPerCell = 16;
constexpr Index kListedPerCenter = 24;

// Room around the centres, as a share of their extent, for rows at the edge of the data.
constexpr double kMargin = 0.03;

}  // namespace

class Cells::Builder {
 public:
  Builder(MatrixView centers, MatrixView widths, Cutoff cutoff)
      : centers_(centers), sharpness_(widths), cutoff_(cutoff) {
    for (double& value : sharpness_.flat()) value = 1 / value;
    const Matrix columns = Transposed(sharpness_);
    for (Index k = 0; k < columns.rows(); ++k)
      usual_sharpness_.push_back(Quantile({columns.Row(k).begin(), columns.Row(k).end()}, 0.5));
  }

  // Whether even a cell as small as a point would list most of the units.
  bool Hopeless() const {
    constexpr Index kProbes = 4;
    const std::vector<Index> all = Iota(centers_.rows());
    Index listed = 0;
    for (Index n = 0; n < kProbes; ++n) {
      listed +=
          std::ssize(Narrow(all, Bounds::Of(centers_.Rows(n * centers_.rows() / kProbes, 1))));
    }
    return 3 * listed > kProbes * centers_.rows();
  }

  // Returns the length of the lists, summed over the centres `inside`.
  Index Split(const Bounds& box, std::span<Index> inside, std::span<const Index> candidates,
              Cells& cells) const {
    std::vector<Index> units = Narrow(candidates, box);
    const Index node = std::ssize(cells.nodes_);
    cells.nodes_.push_back({.next = cells.count()});
    const Index axis = std::ranges::max(
        Iota(centers_.cols()), {}, [&](Index k) { return box.Radius(k) * usual_sharpness_[k]; });
    const auto coordinate = [&](Index j) { return centers_(j, axis); };
    std::ranges::nth_element(inside, inside.begin() + inside.size() / 2, {}, coordinate);
    const double split = coordinate(inside[inside.size() / 2]);
    const Index lower =
        std::ranges::partition(inside, [&](Index j) { return coordinate(j) < split; }).begin() -
        inside.begin();
    if (lower == 0 ||
        std::ssize(inside) <= std::max(kCentersPerCell, std::ssize(units) / kListedPerCenter)) {
      return std::ssize(inside) * std::ssize(cells.lists_.emplace_back(std::move(units)));
    }

    Bounds half = box;
    half.high[axis] = split;
    const Index listed = Split(half, inside.first(lower), units, cells);
    cells.nodes_[node] = {axis, split, std::ssize(cells.nodes_)};
    half = box;
    half.low[axis] = split;
    return listed + Split(half, inside.subspan(lower), units, cells);
  }

 private:
  // The candidates that matter somewhere in the box, and in any case the one that is most nearly
  // everywhere in it.
  std::vector<Index> Narrow(std::span<const Index> candidates, const Bounds& box) const {
    Vector least(candidates.size());
    Vector most(candidates.size());
    for (std::size_t n = 0; n < candidates.size(); ++n) {
      for (Index k = 0; k < centers_.cols(); ++k) {
        const double below =
            (box.low[k] - centers_(candidates[n], k)) * sharpness_(candidates[n], k);
        const double above =
            (centers_(candidates[n], k) - box.high[k]) * sharpness_(candidates[n], k);
        least[n] += Square(std::max({below, above, 0.0}));
        most[n] += Square(std::min(below, above));
      }
    }
    const Index best = ArgMin(most);
    const double limit = cutoff_.square + (cutoff_.beyond_nearest ? most[best] : 0);
    std::vector<Index> kept;
    for (Index n = 0; n < std::ssize(candidates); ++n) {
      if (n == best || !(least[n] > limit)) kept.push_back(candidates[n]);
    }
    return kept;
  }

  MatrixView centers_;
  Matrix sharpness_;
  Cutoff cutoff_;
  Vector usual_sharpness_;  // Along each axis.
};

std::optional<Cells> Cells::Build(MatrixView centers, MatrixView widths, Cutoff cutoff) {
  if (centers.rows() < kFewestUnits || centers.cols() > kMostInputs) return {};
  const Builder builder(centers, widths, cutoff);
  if (builder.Hopeless()) return {};

  Cells cells;
  cells.bounds_ = Bounds::Of(centers);
  for (Index k = 0; k < centers.cols(); ++k) {
    const double margin = 2 * kMargin * cells.bounds_.Radius(k);
    cells.bounds_.low[k] -= margin;
    cells.bounds_.high[k] += margin;
  }
  std::vector<Index> inside = Iota(centers.rows());
  std::vector<Index> all = inside;
  if (2 * builder.Split(cells.bounds_, inside, all, cells) > Square(centers.rows())) return {};
  cells.lists_.push_back(std::move(all));
  return cells;
}

Index Cells::Locate(std::span<const double> point) const {
  for (std::size_t k = 0; k < point.size(); ++k) {
    if (std::clamp(point[k], bounds_.low[k], bounds_.high[k]) != point[k]) return count() - 1;
  }
  Index at = 0;
  while (nodes_[at].axis >= 0) {
    // By arithmetic, since a branch would be mispredicted half the time.
    at += 1 + (nodes_[at].next - at - 1) *
                  static_cast<Index>(point[nodes_[at].axis] >= nodes_[at].split);
  }
  return nodes_[at].next;
}

std::vector<std::vector<Index>> Cells::Group(
    const Context& context, Index rows, const std::function<Matrix(Index, Index)>& read) const {
  std::vector<int> cells(rows);
  context.ParallelRanges(rows, 500, [&](Index first, Index size) {
    const Matrix points = read(first, size);
    for (Index i = 0; i < size; ++i) cells[first + i] = static_cast<int>(Locate(points.Row(i)));
  });
  std::vector<std::vector<Index>> groups(count());
  for (Index i = 0; i < rows; ++i) groups[cells[i]].push_back(i);
  return groups;
}

std::vector<std::vector<Index>> Cells::Group(const Context& context, MatrixView points) const {
  return Group(context, points.rows(),
               [&](Index first, Index size) { return Matrix(points.Rows(first, size)); });
}

}  // namespace rbfnet
