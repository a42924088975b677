#include "spatial/neighbors.h"

#include <cstdint>  // Before nanoflann, which uses it without including it.
#include <nanoflann.hpp>

namespace rbfnet {
namespace {

// NOLINTBEGIN(readability-identifier-naming,readability-convert-member-functions-to-static):
// nanoflann's protocol.
struct Cloud {
  MatrixView points;
  std::size_t kdtree_get_point_count() const { return points.rows(); }
  double kdtree_get_pt(std::size_t row, std::size_t k) const {
    return points.data()[row * points.stride() + k];
  }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

struct Nearest {
  using DistanceType = double;
  std::span<Neighbor> found;
  Index limit;
  std::size_t count = 0;

  std::size_t size() const { return count; }
  bool full() const { return count == found.size(); }
  double worstDist() const {
    return full() ? found.back().square : std::numeric_limits<double>::max();
  }
  void sort() const {}
  bool addPoint(double square, Index row) {
    if (row >= limit || square >= worstDist()) return true;
    std::size_t at = full() ? count - 1 : count++;
    for (; at > 0 && found[at - 1].square > square; --at) found[at] = found[at - 1];
    found[at] = {square, row};
    return true;
  }
};
// NOLINTEND(readability-identifier-naming,readability-convert-member-functions-to-static)

}  // namespace

struct NeighborIndex::Tree {
  virtual ~Tree() = default;
  virtual void Search(const double* query, Nearest& nearest) const = 0;
};

namespace {

template <int kDimensions>
class FixedTree final : public NeighborIndex::Tree {
 public:
  explicit FixedTree(MatrixView points)
      : cloud_{points}, index_(static_cast<int>(points.cols()), cloud_, {16}) {}
  void Search(const double* query, Nearest& nearest) const override {
    index_.findNeighbors(nearest, query, {});
  }

 private:
  Cloud cloud_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud,
                                      kDimensions>
      index_;
};

}  // namespace

NeighborIndex::NeighborIndex(MatrixView points) {
  if (points.cols() == 2) {
    tree_ = std::make_shared<FixedTree<2>>(points);
  } else if (points.cols() == 3) {
    tree_ = std::make_shared<FixedTree<3>>(points);
  } else {
    tree_ = std::make_shared<FixedTree<-1>>(points);
  }
}

void NeighborIndex::Find(std::span<const double> query, Index count, std::vector<Neighbor>& found,
                         Index limit) const {
  found.resize(count);
  Nearest nearest{found, limit};
  tree_->Search(query.data(), nearest);
  found.resize(nearest.count);
}

}  // namespace rbfnet
