#include "spatial/box_tree.h"

#include "core/numeric.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

constexpr Index kMaxLevels = 30;

// Sorts a box's points by the child that they fall in, and returns each child's span.
std::array<Span, 8> Distribute(const Box& box, Span span, Matrix& points,
                               std::vector<Index>& rows) {
  const Matrix before(points.Rows(span.first, span.count));
  const std::vector<Index> rows_before(rows.begin() + span.first,
                                       rows.begin() + span.first + span.count);
  std::vector<unsigned char> codes(span.count);
  std::array<Span, 8> parts{};
  for (Index i = 0; i < span.count; ++i) {
    for (Index k = points.cols() - 1; k >= 0; --k)
      codes[i] = 2 * codes[i] + (before(i, k) >= box.center[k] ? 1 : 0);
    ++parts[codes[i]].count;
  }
  std::array<Index, 8> next{};
  for (std::size_t c = 0; c < 8; ++c)
    next[c] = parts[c].first = c == 0 ? span.first : parts[c - 1].first + parts[c - 1].count;
  for (Index i = 0; i < span.count; ++i) {
    const Index to = next[codes[i]]++;
    for (Index k = 0; k < points.cols(); ++k) points(to, k) = before(i, k);
    rows[to] = rows_before[i];
  }
  return parts;
}

bool Touch(const Box& a, const Box& b) {
  const double reach = a.radius + b.radius + std::min(a.radius, b.radius);
  return std::abs(a.center[0] - b.center[0]) < reach &&
         std::abs(a.center[1] - b.center[1]) < reach && std::abs(a.center[2] - b.center[2]) < reach;
}

bool Far(const Box& to, const Box& from, const BoxTree::Limits& limits) {
  if (Touch(to, from)) return false;
  if (to.radius == from.radius) return to.targets.count * from.sources.count > limits.pairs;
  return (from.radius < to.radius ? from.sources : to.targets).count > limits.nodes;
}

void Pair(std::vector<Box>& boxes, Index target, Index source, const BoxTree::Limits& limits) {
  Box& to = boxes[target];
  const Box& from = boxes[source];
  if (to.targets.count == 0 || from.sources.count == 0) return;
  if (Far(to, from, limits)) {
    (from.radius == to.radius  ? to.far
     : from.radius < to.radius ? to.far_smaller
                               : to.far_larger)
        .push_back(static_cast<int>(source));
    boxes[source].seen_from_afar |= from.radius <= to.radius;
  } else if (to.leaf() && from.leaf()) {
    to.near.push_back(static_cast<int>(source));
  } else {
    const Span targets = to.leaf() ? Span{target, 1} : to.children;
    const Span sources = from.leaf() ? Span{source, 1} : from.children;
    for (Index t = 0; t < targets.count; ++t) {
      for (Index s = 0; s < sources.count; ++s)
        Pair(boxes, targets.first + t, sources.first + s, limits);
    }
  }
}

}  // namespace

BoxTree::BoxTree(MatrixView source_points, MatrixView target_points, Limits limits)
    : sources(source_points),
      targets(target_points),
      source_rows(Iota(sources.rows())),
      target_rows(Iota(targets.rows())) {
  const Bounds a = Bounds::Of(sources);
  const Bounds b = Bounds::Of(targets);
  Box root{.sources = {0, sources.rows()}, .targets = {0, targets.rows()}};
  for (Index k = 0; k < sources.cols(); ++k)
    root.radius =
        std::max(root.radius, (std::max(a.high[k], b.high[k]) - std::min(a.low[k], b.low[k])) / 2);
  // Growing the root until evenly spread points would just fill the leaves evens out the cost over
  // sizes.
  const double leaves_across = std::pow(
      std::max(sources.rows(), targets.rows()) / (0.7 * limits.leaf), 1.0 / sources.cols());
  root.radius *= 1.0001 * std::exp2(std::ceil(std::log2(leaves_across))) / leaves_across;
  for (Index k = 0; k < sources.cols(); ++k)
    root.center[k] = std::min(a.low[k], b.low[k]) + root.radius;
  boxes.push_back(root);

  for (Index first = 0; first < std::ssize(boxes); first += levels.back().count) {
    levels.push_back({first, std::ssize(boxes) - first});
    for (Index n = first; n < first + levels.back().count && std::ssize(levels) < kMaxLevels; ++n) {
      const Box parent = boxes[n];
      if (std::max(parent.sources.count, parent.targets.count) <= limits.leaf) continue;
      const auto source_parts = Distribute(parent, parent.sources, sources, source_rows);
      const auto target_parts = Distribute(parent, parent.targets, targets, target_rows);
      const Index first_child = std::ssize(boxes);
      for (unsigned c = 0; c < 8; ++c) {
        Box child{parent.center, parent.radius / 2, source_parts[c], target_parts[c],
                  parent.level + 1};
        for (unsigned k = 0; k < sources.cols(); ++k)
          child.center[k] += ((c >> k) & 1U) != 0 ? child.radius : -child.radius;
        if (child.sources.count + child.targets.count > 0) boxes.push_back(child);
      }
      boxes[n].children = {first_child, std::ssize(boxes) - first_child};
    }
  }
  Pair(boxes, 0, 0, limits);
}

}  // namespace rbfnet
