#include "interpolation/fast_sum.h"

#include "interpolation/direct_sum.h"
#include "linalg/dense.h"

namespace rbfnet {
namespace {

// The root and its children all touch, so they need no expansions.
constexpr Index kFirstFarLevel = 2;

constexpr Index kCachedPoints = 512;

// Balances the pairs in touching leaves against the products between far ones.
Index LeafSize(Index dimensions, int accuracy, bool mutual) {
  const Index size = dimensions == 3 ? 220 + 150 * accuracy : 40 + 18 * accuracy;
  return mutual ? size * 4 / 3 : size;
}

// Boxes of one size lie at most three apart along each axis.
std::size_t OffsetCode(const Box& to, const Box& from) {
  std::size_t code = 0;
  for (std::size_t k = 0; k < 3; ++k)
    code = 7 * code + static_cast<std::size_t>(
                          std::lround(3 + (from.center[k] - to.center[k]) / (2 * to.radius)));
  return code;
}

}  // namespace

struct FastSum::Pass {
  Vector coefficients;  // These two are in the tree's order.
  Vector sums;
  std::vector<Matrix>
      outgoing;  // For each level, a row for each box: weights that stand for its sources,
  std::vector<Matrix> incoming;  // and the field of all far sources at its nodes.
  std::vector<Matrix> returned;  // For each leaf, its field at its LaterNeighbors.
};

FastSum::FastSum(const Context& context, Basis basis, MatrixView sources, MatrixView targets,
                 int accuracy)
    : basis_(basis),
      mutual_(sources.data() == targets.data() && sources.rows() == targets.rows()),
      tree_(sources, targets, LeafSize(sources.cols(), accuracy, mutual_)),
      skeletons_(tree_.levels.size()) {
  for (Index level = kFirstFarLevel; level < std::ssize(skeletons_); ++level) {
    skeletons_[level] = Skeleton::For(context, basis, sources.cols(),
                                      tree_.boxes[tree_.levels[level].first].radius, accuracy);
  }
}

int FastSum::UsualAccuracy(Basis basis, Index dimensions) {
  return basis == Basis::kLinear ? 0 : dimensions == 3 && ScalingPower(basis) > 2 ? 2 : 1;
}

int FastSum::NextAccuracy(int accuracy, double excess) {
  return accuracy + (excess > 15 && accuracy + 1 < kMaxAccuracy ? 2 : 1);
}

Matrix FastSum::Nodes(Index level, const Box& box) const {
  Matrix nodes = skeletons_[level]->nodes;
  for (Index n = 0; n < nodes.rows(); ++n) {
    for (Index k = 0; k < nodes.cols(); ++k) nodes(n, k) = box.center[k] + box.radius * nodes(n, k);
  }
  return nodes;
}

// Calls use(basis, numbers) for the sources or the targets of a box: a leaf's points with theirs in
// `at_points`, or else each child's nodes with theirs in `at_nodes`.
void FastSum::ForEachPart(Index level, const Box& box, Span Box::* side, Vector& at_points,
                          std::vector<Matrix>& at_nodes, const auto& use) const {
  const Matrix& points = side == &Box::sources ? tree_.sources : tree_.targets;
  const auto basis = [&](MatrixView part) {
    return ChebyshevBasis(part, box.center, box.radius, skeletons_[level]->order);
  };
  if (const auto [first, count] = box.*side; box.leaf() && count > 0)
    use(basis(points.Rows(first, count)), std::span(at_points).subspan(first, count));
  for (Index c = box.children.first; c < box.children.first + box.children.count; ++c) {
    const Box& child = tree_.boxes[c];
    if ((child.*side).count > 0)
      use(basis(Nodes(level + 1, child)),
          at_nodes[level + 1].Row(c - tree_.levels[level + 1].first));
  }
}

void FastSum::Gather(Index level, Span boxes, Pass& pass) const {
  const Matrix& from_moments = skeletons_[level]->from_moments;
  Matrix moments(boxes.count, from_moments.rows());
  for (Index b = 0; b < boxes.count; ++b) {
    ForEachPart(level, tree_.boxes[boxes.first + b], &Box::sources, pass.coefficients,
                pass.outgoing, [&](ChebyshevBasis basis, std::span<const double> weights) {
                  std::move(basis).AddMoments(weights, moments.Row(b));
                });
  }
  linalg::AddProduct(
      moments, from_moments,
      pass.outgoing[level].Rows(boxes.first - tree_.levels[level].first, boxes.count));
}

void FastSum::Scatter(Index level, Span boxes, Pass& pass) const {
  const Matrix series = linalg::Product(
      pass.incoming[level].Rows(boxes.first - tree_.levels[level].first, boxes.count),
      linalg::Transpose(skeletons_[level]->from_moments));
  for (Index b = 0; b < boxes.count; ++b) {
    ForEachPart(level, tree_.boxes[boxes.first + b], &Box::targets, pass.sums, pass.incoming,
                [&](const ChebyshevBasis& basis, std::span<double> values) {
                  basis.AddValues(series.Row(b), values);
                });
  }
}

// Pairs of boxes at one offset share a kernel block, so together they are one matrix product.
void FastSum::AddFarField(Index level, Span boxes, Pass& pass) const {
  const Index base = tree_.levels[level].first;
  const Index size = skeletons_[level]->nodes.rows();
  std::vector<std::vector<std::pair<Index, Index>>> by_offset(7 * 7 * 7);
  Matrix sums(boxes.count, PaddedRows(size));
  for (Index t = boxes.first; t < boxes.first + boxes.count; ++t) {
    const Box& box = tree_.boxes[t];
    for (const Index s : box.far) by_offset[OffsetCode(box, tree_.boxes[s])].emplace_back(t, s);
    for (const Index s : box.far_larger)
      AddSources(tree_.boxes[s], pass, Columns(Nodes(level, box)), sums.Rows(t - boxes.first, 1));
    AddScaled(1, sums.Row(t - boxes.first).first(size), pass.incoming[level].Row(t - base));
  }
  Matrix block(size, sums.cols());
  Matrix weights(boxes.count, size);
  for (const auto& pairs : by_offset) {
    if (pairs.empty()) continue;
    const Index count = std::ssize(pairs);
    KernelBlock(basis_, Nodes(level, tree_.boxes[pairs[0].second]),
                Columns(Nodes(level, tree_.boxes[pairs[0].first])), block);
    for (Index n = 0; n < count; ++n)
      Copy(pass.outgoing[level].Rows(pairs[n].second - base, 1), weights.Rows(n, 1));
    kernels::Best().multiply(weights.Rows(0, count), block, sums.Rows(0, count),
                             kernels::Mode::kAssign);
    for (Index n = 0; n < count; ++n)
      AddScaled(1, sums.Row(n).first(size), pass.incoming[level].Row(pairs[n].first - base));
  }
}

void FastSum::AddSources(const Box& box, const Pass& pass, MatrixView targets,
                         MutableView sums) const {
  const auto [first, count] = box.sources;
  AddKernelSums(basis_, tree_.sources.Rows(first, count),
                AsRow(pass.coefficients).Cols(first, count), targets, sums);
}

// The points of the touching leaves that follow this one.
std::vector<Index> FastSum::LaterNeighbors(Index box) const {
  std::vector<Index> points;
  for (const Index other : tree_.boxes[box].near) {
    const Span span = other > box ? tree_.boxes[other].sources : Span{};
    points.resize(points.size() + span.count);
    std::iota(points.end() - span.count, points.end(), span.first);
  }
  return points;
}

void FastSum::AddMutualField(Index box, Pass& pass) const {
  const auto [first, count] = tree_.boxes[box].sources;
  const std::vector<Index> others = LaterNeighbors(box);
  const Matrix points = Columns(TakeRows(tree_.sources, others));
  Vector coefficients = Take(pass.coefficients, others);
  coefficients.resize(points.cols());
  pass.returned[box] = Matrix(1, points.cols());
  ForEachPiece(points.cols(), kCachedPoints, [&](Index left, Index width) {
    kernels::BestForSites().sum_pairs(
        basis_,
        {tree_.sources.Rows(first, count), points.Cols(left, width), &pass.coefficients[first],
         &coefficients[left], &pass.sums[first], &pass.returned[box](0, left)});
  });
}

void FastSum::AddNearField(Index box, Pass& pass) const {
  const Box& leaf = tree_.boxes[box];
  const Matrix targets = Columns(tree_.targets.Rows(leaf.targets.first, leaf.targets.count));
  Matrix sums(1, targets.cols());
  for (const Index s : leaf.near) {
    if (!mutual_ || s == box) AddSources(tree_.boxes[s], pass, targets, sums);
  }
  for (const Index s : leaf.far_smaller) {
    const Box& small = tree_.boxes[s];
    const Index level =
        std::ranges::upper_bound(tree_.levels, s, {}, &Span::first) - tree_.levels.begin() - 1;
    if (small.sources.count <= pass.outgoing[level].cols()) {
      AddSources(small, pass, targets, sums);
    } else {
      AddKernelSums(basis_, Nodes(level, small),
                    pass.outgoing[level].Rows(s - tree_.levels[level].first, 1), targets, sums);
    }
  }
  std::copy_n(sums.data(), leaf.targets.count, pass.sums.begin() + leaf.targets.first);
  if (mutual_) AddMutualField(box, pass);
}

Vector FastSum::operator()(const Context& context, std::span<const double> coefficients) const {
  const Index levels = std::ssize(tree_.levels);
  Pass pass{Take(coefficients, tree_.source_rows), Vector(tree_.targets.rows()),
            std::vector<Matrix>(levels), std::vector<Matrix>(levels),
            std::vector<Matrix>(tree_.boxes.size())};
  const auto sweep = [&](Index level, auto step) {
    const Span boxes = tree_.levels[level];
    const Index size = std::clamp<Index>(boxes.count / 8, 1, 32);
    context.ParallelFor(CeilDiv(boxes.count, size), [&](Index n) {
      (this->*step)(level, {boxes.first + n * size, std::min(size, boxes.count - n * size)}, pass);
    });
  };
  std::vector<std::pair<Index, Span>> far_jobs;
  for (Index level = levels - 1; level >= kFirstFarLevel; --level) {
    const Span boxes = tree_.levels[level];
    pass.outgoing[level] = pass.incoming[level] =
        Matrix(boxes.count, skeletons_[level]->nodes.rows());
    sweep(level, &FastSum::Gather);
    ForEachPiece(boxes.count, 384, [&](Index first, Index count) {
      far_jobs.emplace_back(level, Span{boxes.first + first, count});
    });
  }
  // The long jobs go first, and the many short ones fill in behind them.
  context.ParallelFor(std::ssize(far_jobs) + std::ssize(tree_.boxes), [&](Index job) {
    if (job < std::ssize(far_jobs)) {
      AddFarField(far_jobs[job].first, far_jobs[job].second, pass);
      return;
    }
    const Index box = job - std::ssize(far_jobs);
    if (tree_.boxes[box].leaf() && tree_.boxes[box].targets.count > 0) AddNearField(box, pass);
  });
  for (Index box = 0; mutual_ && box < std::ssize(tree_.boxes); ++box) {
    const double* field = pass.returned[box].data();
    for (const Index point : LaterNeighbors(box)) pass.sums[point] += *field++;
  }
  for (Index level = kFirstFarLevel; level < levels; ++level) sweep(level, &FastSum::Scatter);

  Vector sums(pass.sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) sums[tree_.target_rows[i]] = pass.sums[i];
  return sums;
}

}  // namespace rbfnet
