#include "spatial/ordering.h"

#include <bit>
#include <cstdint>

#include "core/numeric.h"

namespace rbfnet {
namespace {

// Interleaves the bits of the first three coordinates.
std::vector<std::pair<std::uint64_t, Index>> SortedMortonCodes(MatrixView points) {
  const Bounds bounds = Bounds::Of(points);
  const Index dimensions = std::min<Index>(points.cols(), 3);
  const auto bits = static_cast<unsigned>(std::min<Index>(60 / dimensions, 40));
  const double scale = (std::ldexp(1.0, static_cast<int>(bits)) - 1) /
                       std::max(2 * bounds.Radius(bounds.Widest()), 1e-280);
  std::array<std::uint64_t, 256> spread{};
  for (unsigned byte = 1; byte < 256; ++byte)
    spread[byte] = spread[byte / 2] << static_cast<unsigned>(dimensions) | (byte & 1U);
  std::vector<std::pair<std::uint64_t, Index>> codes(points.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    codes[i].second = i;
    for (Index k = 0; k < dimensions; ++k) {
      const auto cell = static_cast<std::uint64_t>((points(i, k) - bounds.low[k]) * scale);
      for (unsigned shift = 0; shift < bits; shift += 8)
        codes[i].first |= spread[(cell >> shift) & 255U]
                          << static_cast<unsigned>(shift * dimensions + k);
    }
  }
  std::ranges::sort(codes);
  return codes;
}

Index MostCentral(MatrixView points) {
  if (points.rows() <= 2) return 0;
  Vector mean(points.cols());
  for (Index i = 0; i < points.rows(); ++i) AddScaled(1.0 / points.rows(), points.Row(i), mean);
  return std::ranges::min(Iota(points.rows()), {},
                          [&](Index i) { return SquaredDistance(points.Row(i), mean); });
}

struct Cell {
  Index first = 0;
  Index end = 0;
};

// Orders rows as the leaves of a k-d tree whose left branches hold powers of two.
void MakeRunsCompact(MatrixView points, std::span<Index> rows) {
  if (rows.size() <= 16) return;
  const Index axis = Bounds::Of(TakeRows(points, rows)).Widest();
  const std::size_t left = std::bit_floor(rows.size() - 1);
  std::ranges::nth_element(rows, rows.begin() + static_cast<Index>(left), {},
                           [&](Index i) { return points(i, axis); });
  MakeRunsCompact(points, rows.first(left));
  MakeRunsCompact(points, rows.subspan(left));
}

}  // namespace

Bounds Bounds::Of(MatrixView points) {
  Bounds bounds{Vector(points.cols(), kInfinity), Vector(points.cols(), -kInfinity)};
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k) {
      bounds.low[k] = std::min(bounds.low[k], points(i, k));
      bounds.high[k] = std::max(bounds.high[k], points(i, k));
    }
  }
  return bounds;
}

Index Bounds::Widest() const {
  return std::ranges::max(Iota(std::ssize(low)), {}, [&](Index k) { return Radius(k); });
}

std::vector<Index> SpatialOrder(MatrixView points) {
  std::vector<Index> order;
  order.reserve(points.rows());
  for (const auto& [code, row] : SortedMortonCodes(points)) order.push_back(row);
  return order;
}

// Points that share the leading bits of their codes share a cell. Each cell that
// has no chosen point yet chooses its most central one, from the largest cells down.
std::vector<Index> CoarseFirstOrder(const Context& context, MatrixView points, Index first) {
  const auto codes = SortedMortonCodes(points);
  std::vector<Index> spatial(codes.size());
  std::ranges::transform(codes, spatial.begin(), [](const auto& code) { return code.second; });
  const Matrix sorted = TakeRows(points, spatial);
  std::vector<char> chosen(codes.size());
  std::vector<Index> order;
  std::vector<Cell> cells = {{0, points.rows()}};

  for (int bit = 60; !cells.empty(); --bit) {
    context.Poll();
    std::vector<Cell> halves;
    for (const auto [begin, end] : cells) {
      if (std::none_of(chosen.begin() + begin, chosen.begin() + end, std::identity())) {
        chosen[order.emplace_back(begin + MostCentral(sorted.Rows(begin, end - begin)))] = 1;
      }
      if (end - begin == 1) continue;
      const auto in_lower_half = [&](const auto& code) {
        return ((code.first >> static_cast<unsigned>(bit - 1)) & 1U) == 0;
      };
      const Index middle = bit > 0 ? std::partition_point(codes.begin() + begin,
                                                          codes.begin() + end, in_lower_half) -
                                         codes.begin()
                                   : (begin + end) / 2;
      if (middle > begin) halves.push_back({begin, middle});
      if (middle < end) halves.push_back({middle, end});
    }
    cells = std::move(halves);
  }
  std::vector<std::span<Index>> blocks;
  for (Index begin = first; begin < points.rows(); begin *= 2)
    blocks.push_back(std::span(order).subspan(begin, std::min(begin, points.rows() - begin)));
  std::ranges::reverse(blocks);  // The longest jobs go first.
  context.ParallelFor(std::ssize(blocks), [&](Index n) {
    std::ranges::sort(blocks[n]);
    MakeRunsCompact(sorted, blocks[n]);
  });
  for (Index& position : order) position = spatial[position];
  return order;
}

}  // namespace rbfnet
