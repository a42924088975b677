#include "interpolation/fast_sum.h"

#include "interpolation/direct_sum.h"

namespace rbfnet {
namespace {

// Of one term of a matrix product, in the unit of CostOfPair.
constexpr double kCostOfProduct = 1.0 / 16;

// Balances the pairs in near leaves against the products between far ones.
BoxTree::Limits LimitsFor(Basis basis, Index dimensions, int accuracy, bool mutual) {
  const double nodes = Skeleton::NodeCount(dimensions, accuracy);
  const Index leaf =
      std::lround((dimensions == 3 ? 1.6 : 1.7) * nodes / std::sqrt(CostOfPair(basis)));
  const double uses_of_pair = mutual ? 2 : 1;
  return {mutual ? leaf * 4 / 3 : leaf,
          uses_of_pair * Square(nodes) * kCostOfProduct / CostOfPair(basis), uses_of_pair * nodes};
}

}  // namespace

FastSum::FastSum(const Context& context, Basis basis, MatrixView sources, MatrixView targets,
                 int accuracy, int uses)
    : basis_(basis),
      mutual_(sources.data() == targets.data() && sources.rows() == targets.rows()),
      nodes_(Skeleton::NodeCount(sources.cols(), accuracy)),
      tree_(sources, targets, LimitsFor(basis, sources.cols(), accuracy, mutual_)) {
  const Index levels = std::ssize(tree_.levels);
  // Choosing their nodes takes a pivoted QR.
  const double skeletons =
      3 * std::pow(nodes_, 3) * (ScalingPower(basis) > 0 ? 1 : levels - kFirstFarLevel);
  const double all_pairs = CostOfPair(basis) * sources.rows() * targets.rows() / (mutual_ ? 2 : 1);
  if (levels <= kFirstFarLevel || all_pairs <= Cost() + skeletons / uses) {
    tree_ = {sources, targets, {std::max<Index>(256, sources.rows() / 64), kInfinity, kInfinity}};
    return;
  }
  skeletons_.resize(levels);
  for (Index level = kFirstFarLevel; level < levels; ++level) {
    skeletons_[level] = Skeleton::For(context, basis, sources.cols(),
                                      tree_.boxes[tree_.levels[level].first].radius, accuracy);
  }
}

int FastSum::UsualAccuracy(Basis basis, MatrixView sources) {
  // Sums in space err more, which matters as the sites come closer together.
  const bool easy = sources.cols() < 3 || sources.rows() < 15'000;
  if (basis == Basis::kLinear || (basis == Basis::kThinPlateSpline && easy)) return 0;
  return basis == Basis::kQuintic ? 2 : 1;
}

int FastSum::NextAccuracy(int accuracy, double excess) {
  return accuracy + (excess > 40 && accuracy + 1 < kMaxAccuracy ? 2 : 1);
}

double FastSum::Cost() const {
  const double product = Square(nodes_) * kCostOfProduct;
  double pairs = 0;
  double products = 0;
  for (const Box& box : tree_.boxes) {
    for (const Index s : box.near)
      pairs += box.targets.count * tree_.boxes[s].sources.count / (mutual_ ? 2.0 : 1);
    for (const Index s : box.far_larger) pairs += nodes_ * tree_.boxes[s].sources.count;
    pairs += nodes_ * box.targets.count * std::ssize(box.far_smaller);
    products += std::ssize(box.far);
  }
  // The kernel between the nodes is evaluated for each offset, and each box and point is gathered
  // and scattered.
  const Index points = tree_.sources.rows() + tree_.targets.rows() / 2;
  const double offsets = std::min(products, std::pow(7, tree_.sources.cols()));
  return CostOfPair(basis_) * (pairs + offsets * Square(nodes_)) +
         (products == 0 ? 0 : product * (products + 20 * tree_.boxes.size()) + 2 * nodes_ * points);
}

}  // namespace rbfnet
