#include "optimize/sweep.h"

#include <utility>

#include "kernels/kernels.h"
#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

constexpr Index kPanelRows = 32;

// Moves whole rows of the symmetric matrix into the panel, and leaves zeros.
template <class T>
void LiftRows(View<T> lower, Index first, View<T> panel) {
  for (Index r = 0; r < panel.rows(); ++r) {
    const std::span<T> left = lower.Row(first + r).first(first);
    std::ranges::copy(left, panel.Row(r).begin());
    std::ranges::fill(left, 0);
  }
  for (Index i = first; i < lower.rows(); ++i) {
    for (Index r = 0; r < panel.rows(); ++r) panel(r, i) = std::exchange(lower(i, first + r), 0);
  }
}

}  // namespace

template <class T>
void AddLowerGram(View<const T> panel, double factor, View<T> lower) {
  constexpr Index kStrip = 4 * kernels::kLanes<T>;
  alignas(kAlignment) T room[kPanelRows * kStrip];
  ForEachPiece(panel.rows(), kPanelRows, [&](Index top, Index depth) {
    const View<const T> part = panel.Rows(top, depth);
    ForEachPiece(lower.rows(), kStrip, [&](Index first, Index count) {
      const View<T> scaled(room, depth, kernels::Padded<T>(count));
      for (Index r = 0; r < depth; ++r) {
        std::ranges::transform(part.Row(r).subspan(first, scaled.cols()), scaled.Row(r).begin(),
                               [by = static_cast<T>(factor)](T value) { return by * value; });
      }
      const Index below = lower.rows() - first;
      kernels::Best<T>().multiply_transposed(part.Cols(first, below), scaled,
                                             lower.Rows(first, below).Cols(first, scaled.cols()),
                                             kernels::Mode::kAdd);
    });
  });
}

// With L L' the pivots' block, a panel of rows P becomes V = inverse(L) P, but for its own columns,
// which become -inverse(L). Taking V' V from the rest is then the sweep of all its rows.
template <class T>
std::optional<double> Sweep(View<T> lower, Index count) {
  constexpr T kLeastPivot = 200 * std::numeric_limits<T>::epsilon();  // As a share of its start.
  const Index width = kernels::Padded<T>(lower.rows());
  std::vector<T> starts(count);
  for (Index i = 0; i < count; ++i) starts[i] = lower(i, i);
  BasicMatrix<T> room(kPanelRows, width + kPanelRows);
  BasicMatrix<T> multipliers(1, kPanelRows);
  double log_determinant = 0;
  for (Index first = 0; first < count; first += kPanelRows) {
    const View<T> panel = room.Rows(0, std::min(kPanelRows, count - first));
    LiftRows(lower, first, panel);
    for (Index r = 0; r < panel.rows(); ++r) {
      const std::span<T> row = panel.Row(r);
      std::ranges::fill(row.subspan(width), 0);
      row[width + r] = -1;
      for (Index q = 0; q < r; ++q) multipliers(0, q) = -panel(q, first + r);
      kernels::Best<T>().multiply(multipliers.Cols(0, r), panel.Rows(0, r), panel.Rows(r, 1),
                                  kernels::Mode::kAdd);
      const T pivot = row[first + r];
      if (!(pivot > kLeastPivot * starts[first + r])) return {};
      log_determinant += std::log(static_cast<double>(pivot));
      for (const T factor = 1 / std::sqrt(pivot); T& value : row) value *= factor;
    }
    for (Index r = 0; r < panel.rows(); ++r)
      std::copy_n(&panel(r, width), panel.rows(), &panel(r, first));
    AddLowerGram<T>(panel.Cols(0, width), -1, lower);
  }
  return log_determinant;
}

template std::optional<double> Sweep(View<float>, Index);
template std::optional<double> Sweep(View<double>, Index);
template void AddLowerGram(View<const float>, double, View<float>);
template void AddLowerGram(View<const double>, double, View<double>);

}  // namespace rbfnet
