#include "interpolation/direct_sum.h"
#include "interpolation/fast_sum.h"
#include "linalg/dense.h"

namespace rbfnet {
namespace {

// Enough to repay the blocks that they share, and few enough for their weights to stay in the
// cache.
constexpr Index kBoxesPerBatch = 600;

// Boxes of one size lie at most three apart along each axis.
Index OffsetCode(const Box& to, const Box& from) {
  Index code = 0;
  for (std::size_t k = 0; k < 3; ++k)
    code = 7 * code + std::lround(3 + (from.center[k] - to.center[k]) / (2 * to.radius));
  return code;
}

}  // namespace

// One sum: up the tree, across it, and down again.
class FastSum::Pass {
 public:
  Pass(const FastSum& sum, MatrixView coefficients, const Partials& partials)
      : sum_(sum),
        tree_(sum.tree_),
        partials_(partials),
        outputs_(coefficients.rows()),
        mutual_(sum.mutual_ && partials.order() == 0),
        coefficients_(outputs_, coefficients.cols()),
        sums_(partials.size() * outputs_, tree_.targets.rows()),
        outgoing_(sum.exact() ? 0 : outputs_ * std::ssize(tree_.boxes), PaddedRows(sum.nodes_)),
        incoming_(outgoing_),
        returned_(tree_.boxes.size()) {
    for (Index o = 0; o < outputs_; ++o)
      std::ranges::copy(Take(coefficients.Row(o), tree_.source_rows), coefficients_.Row(o).begin());
  }

  Matrix Run(const Context& context) {
    const Index levels = std::ssize(sum_.skeletons_);
    const auto sends = [&](const Box& box) { return box.seen_from_afar || !Few(box.sources); };
    const auto receives = [&](const Box& box) {
      return !box.far.empty() || !box.far_larger.empty() || !Few(box.targets);
    };
    for (Index level = levels - 1; level >= kFirstFarLevel; --level)
      Sweep(context, level, sends, &Pass::Gather);
    const std::vector<Span> batches = FarBatches();
    // The long jobs go first, and the many short ones fill in behind them.
    context.ParallelFor(std::ssize(batches) + std::ssize(tree_.boxes), [&](Index job) {
      if (job < std::ssize(batches)) {
        AddFarField(context, batches[job]);
      } else {
        AddNearField(job - std::ssize(batches));
      }
    });
    for (Index box = 0; box < std::ssize(tree_.boxes); ++box) {
      ForEachLaterNeighbor(box, [&](Span points, Index column) {
        for (Index o = 0; o < outputs_; ++o)
          AddScaled(1, returned_[box].Row(o).subspan(column, points.count),
                    sums_.Row(o).subspan(points.first));
      });
    }
    for (Index level = kFirstFarLevel; level < levels; ++level)
      Sweep(context, level, receives, &Pass::Scatter);

    Matrix result(sums_.rows(), sums_.cols());
    for (Index row = 0; row < result.rows(); ++row) {
      for (Index i = 0; i < result.cols(); ++i) result(row, tree_.target_rows[i]) = sums_(row, i);
    }
    return result;
  }

 private:
  const Skeleton& SkeletonOf(const Box& box) const { return *sum_.skeletons_[box.level]; }

  Matrix Nodes(const Box& box) const {
    Matrix nodes = SkeletonOf(box).nodes;
    for (Index n = 0; n < nodes.rows(); ++n) {
      for (Index k = 0; k < nodes.cols(); ++k)
        nodes(n, k) = box.center[k] + box.radius * nodes(n, k);
    }
    return nodes;
  }

  // A box's rows of `outgoing_` or `incoming_`.
  MutableView AtNodes(Matrix& numbers, Index box) const {
    return numbers.Rows(box * outputs_, outputs_)
        .Cols(0, SkeletonOf(tree_.boxes[box]).nodes.rows());
  }

  ChebyshevBasis BasisOf(const Box& box, MatrixView points, const Partial& partial = {}) const {
    return {points, box.center, box.radius, SkeletonOf(box).order, partial};
  }

  // So few points cost a parent less than the nodes that would stand for them.
  bool Few(Span points) const { return points.count <= sum_.nodes_; }

  // Takes a step, in batches, for those boxes of a level that are `wanted`.
  void Sweep(const Context& context, Index level, const auto& wanted,
             void (Pass::*step)(std::span<const Index>)) {
    std::vector<Index> boxes = Iota(tree_.levels[level].count, tree_.levels[level].first);
    std::erase_if(boxes, [&](Index box) { return !wanted(tree_.boxes[box]); });
    const Index size = std::clamp<Index>(std::ssize(boxes) / 4, 1, 32);
    context.ParallelFor(CeilDiv(std::ssize(boxes), size), [&](Index n) {
      (this->*step)(
          std::span(boxes).subspan(n * size, std::min(size, std::ssize(boxes) - n * size)));
    });
  }

  void Gather(std::span<const Index> boxes) {
    const Matrix& from_moments = SkeletonOf(tree_.boxes[boxes[0]]).from_moments;
    Matrix moments(std::ssize(boxes) * outputs_, from_moments.rows());
    for (Index b = 0; b < std::ssize(boxes); ++b) {
      const Box& box = tree_.boxes[boxes[b]];
      const auto add = [&](MatrixView points, MatrixView weights) {
        const ChebyshevBasis basis = BasisOf(box, points);
        for (Index o = 0; o < outputs_; ++o)
          basis.AddMoments(weights.Row(o), moments.Row(b * outputs_ + o));
      };
      const auto add_points = [&](Span points) {
        if (points.count > 0)
          add(tree_.sources.Rows(points.first, points.count),
              coefficients_.Cols(points.first, points.count));
      };
      if (box.leaf()) add_points(box.sources);
      for (Index c = box.children.first; c < box.children.first + box.children.count; ++c) {
        if (Few(tree_.boxes[c].sources)) {
          add_points(tree_.boxes[c].sources);
        } else {
          add(Nodes(tree_.boxes[c]), AtNodes(outgoing_, c));
        }
      }
    }
    const Matrix weights = linalg::Product(moments, from_moments);
    for (Index b = 0; b < std::ssize(boxes); ++b)
      Copy(weights.Rows(b * outputs_, outputs_), AtNodes(outgoing_, boxes[b]));
  }

  void Scatter(std::span<const Index> boxes) {
    Matrix fields;
    for (const Index b : boxes) {
      const Box& box = tree_.boxes[b];
      const Matrix nodes = box.far_larger.empty() ? Matrix() : Columns(Nodes(box));
      for (const Index s : box.far_larger)
        AddSources(s, Partials::Value(), nodes,
                   incoming_.Rows(b * outputs_, outputs_).Cols(0, nodes.cols()));
      fields.Append(AtNodes(incoming_, b));
    }
    const Matrix series =
        linalg::Product(fields, linalg::Transpose(SkeletonOf(tree_.boxes[boxes[0]]).from_moments));
    for (Index b = 0; b < std::ssize(boxes); ++b) {
      const Box& box = tree_.boxes[boxes[b]];
      const auto add = [&](const ChebyshevBasis& basis, MutableView sums) {
        for (Index o = 0; o < outputs_; ++o)
          basis.AddValues(series.Row(b * outputs_ + o), sums.Row(o));
      };
      const auto add_at_points = [&](Span points) {
        for (Index p = 0; p < partials_.size() && points.count > 0; ++p) {
          add(BasisOf(box, tree_.targets.Rows(points.first, points.count), partials_[p]),
              sums_.Rows(p * outputs_, outputs_).Cols(points.first, points.count));
        }
      };
      if (box.leaf()) add_at_points(box.targets);
      for (Index c = box.children.first; c < box.children.first + box.children.count; ++c) {
        if (Few(tree_.boxes[c].targets)) {
          add_at_points(tree_.boxes[c].targets);
        } else {
          add(BasisOf(box, Nodes(tree_.boxes[c])), AtNodes(incoming_, c));
        }
      }
    }
  }

  // Boxes that share blocks of the kernel. An odd power of r has the same ones at every level.
  std::vector<Span> FarBatches() const {
    std::vector<Span> batches;
    for (Index level = kFirstFarLevel; level < std::ssize(sum_.skeletons_); ++level) {
      if (batches.empty() || ScalingPower(sum_.basis_) % 2 == 0)
        batches.push_back({tree_.levels[level].first, 0});
      batches.back().count += tree_.levels[level].count;
    }
    std::vector<Span> pieces;
    for (const Span batch : batches) {
      const Index size = CeilDiv(batch.count, CeilDiv(batch.count, kBoxesPerBatch));
      ForEachPiece(batch.count, size, [&](Index first, Index count) {
        pieces.push_back({batch.first + first, count});
      });
    }
    return pieces;
  }

  // Pairs of boxes at one offset share a block of the kernel, so together they are one product.
  void AddFarField(const Context& context, Span boxes) {
    std::vector<std::vector<std::pair<Index, Index>>> by_offset(7 * 7 * 7);
    for (Index t = boxes.first; t < boxes.first + boxes.count; ++t) {
      for (const Index s : tree_.boxes[t].far)
        by_offset[OffsetCode(tree_.boxes[t], tree_.boxes[s])].emplace_back(t, s);
    }
    std::erase_if(by_offset, [](const auto& pairs) { return pairs.empty(); });
    // A strip of a block's columns stays in the cache.
    constexpr Index kStrip = 160;
    const Index size = SkeletonOf(tree_.boxes[boxes.first]).nodes.rows();
    context.ParallelFor(CeilDiv(size, kStrip), [&](Index strip) {
      for (const auto& pairs : by_offset)
        AddProducts(pairs, {strip * kStrip, std::min(kStrip, size - strip * kStrip)});
    });
  }

  void AddProducts(std::span<const std::pair<Index, Index>> pairs, Span nodes) {
    constexpr Index kPairs = 64;
    const Box& model = tree_.boxes[pairs[0].first];
    const Matrix sources = Nodes(tree_.boxes[pairs[0].second]);
    Matrix block(sources.rows(), PaddedRows(nodes.count));
    KernelBlock(sum_.basis_, sources, Columns(Nodes(model).Rows(nodes.first, nodes.count)), block);
    Matrix weights(std::min(kPairs, std::ssize(pairs)) * outputs_, sources.rows());
    Matrix fields(weights.rows(), block.cols());
    ForEachPiece(std::ssize(pairs), kPairs, [&](Index first, Index count) {
      for (Index n = 0; n < count; ++n)
        Copy(AtNodes(outgoing_, pairs[first + n].second), weights.Rows(n * outputs_, outputs_));
      kernels::Best().multiply(weights.Rows(0, count * outputs_), block,
                               fields.Rows(0, count * outputs_), kernels::Mode::kAssign);
      for (Index row = 0; row < count * outputs_; ++row) {
        const Index t = pairs[first + row / outputs_].first;
        AddScaled(std::ldexp(1.0, ScalingPower(sum_.basis_) * (model.level - tree_.boxes[t].level)),
                  fields.Row(row).first(nodes.count),
                  incoming_.Row(t * outputs_ + row % outputs_).subspan(nodes.first));
      }
    });
  }

  void AddSources(Index box, const Partials& partials, MatrixView targets, MutableView sums) const {
    const auto [first, count] = tree_.boxes[box].sources;
    AddKernelSums(sum_.basis_, partials, tree_.sources.Rows(first, count),
                  coefficients_.Cols(first, count), targets, sums);
  }

  // Calls use(points, how many came before) for the near leaves that follow this one, and that it
  // serves as it is served. Returns how many points they have.
  Index ForEachLaterNeighbor(Index box, const auto& use) const {
    Index total = 0;
    for (const Index other : tree_.boxes[box].near) {
      if (!mutual_ || other <= box) continue;
      use(tree_.boxes[other].sources, total);
      total += tree_.boxes[other].sources.count;
    }
    return total;
  }

  void AddMutualField(Index box) {
    const Index width = PaddedRows(ForEachLaterNeighbor(box, [](Span, Index) {}));
    Matrix points(tree_.sources.cols(), width);
    Matrix coefficients(outputs_, width);
    ForEachLaterNeighbor(box, [&](Span others, Index column) {
      Copy(Transposed(tree_.sources.Rows(others.first, others.count)),
           points.Cols(column, others.count));
      Copy(coefficients_.Cols(others.first, others.count), coefficients.Cols(column, others.count));
    });
    returned_[box] = Matrix(outputs_, width);
    const auto [first, count] = tree_.boxes[box].sources;
    AddMutualSums(sum_.basis_, tree_.sources.Rows(first, count), coefficients_.Cols(first, count),
                  sums_.Cols(first, count), points, coefficients, returned_[box]);
  }

  void AddNearField(Index box) {
    const Box& leaf = tree_.boxes[box];
    const auto [first, count] = leaf.targets;
    if (!leaf.leaf() || count == 0) return;
    const Matrix targets = Columns(tree_.targets.Rows(first, count));
    Matrix sums(sums_.rows(), targets.cols());
    for (const Index s : leaf.near) {
      if (!mutual_ || s == box) AddSources(s, partials_, targets, sums);
    }
    for (const Index s : leaf.far_smaller)
      AddKernelSums(sum_.basis_, partials_, Nodes(tree_.boxes[s]), AtNodes(outgoing_, s), targets,
                    sums);
    Copy(sums.Cols(0, count), sums_.Cols(first, count));
    if (mutual_) AddMutualField(box);
  }

  const FastSum& sum_;
  const BoxTree& tree_;
  const Partials& partials_;
  Index outputs_;
  bool mutual_;
  Matrix coefficients_;  // These two have their columns in the tree's order.
  Matrix sums_;
  Matrix outgoing_;               // For each box and output: weights that stand for its sources,
  Matrix incoming_;               // and the field of all far sources at its nodes.
  std::vector<Matrix> returned_;  // For each leaf, its field at its later neighbours.
};

Matrix FastSum::operator()(const Context& context, MatrixView coefficients,
                           const Partials& partials) const {
  return Pass(*this, coefficients, partials).Run(context);
}

}  // namespace rbfnet
