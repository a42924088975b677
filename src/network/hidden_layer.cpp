#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

// Beyond this many spans of the centres, rounding would hide which is nearest.
constexpr double kNormalizedLimit = 1e12;
constexpr double kPlainLimit = 1e40;

// Expanding the square loses eps |c|^2 of r^2. This keeps the loss under 1e-12.
constexpr double kMaxExpandedSquare = 1000;

constexpr Index kCentersForOrigin = 15;

}  // namespace

HiddenLayer::HiddenLayer(const Units& units)
    : basis_(units.basis),
      normalize_(units.normalize),
      origin_(units.inputs()),
      limit_(units.inputs()),
      input_scales_(units.inputs()),
      gates_(units.gates) {
  if (units.gated()) {
    coefficients_ = offsets_ = Matrix(units.count(), 0);
    return;
  }
  Vector low(std::from_range, units.centers.Row(0));
  Vector high = low;
  Vector narrowest(inputs(), kInfinity);
  for (Index j = 0; j < units.count(); ++j) {
    for (Index k = 0; k < inputs(); ++k) {
      low[k] = std::min(low[k], units.centers(j, k));
      high[k] = std::max(high[k], units.centers(j, k));
      narrowest[k] = std::min(narrowest[k], units.widths(j, k));
    }
  }
  Vector reach(inputs());
  Vector some(std::min(units.count(), kCentersForOrigin));
  for (Index k = 0; k < inputs(); ++k) {
    for (Index n = 0; n < std::ssize(some); ++n)
      some[n] = units.centers(n * units.count() / std::ssize(some), k);
    const auto median = some.begin() + (std::ssize(some) - 1) / 2;
    std::ranges::nth_element(some, median);
    origin_[k] = *median;
    reach[k] = std::clamp(std::max(high[k] - low[k], narrowest[k]), 1e-300, 1e260);
    limit_[k] = reach[k] * (normalize_ ? kNormalizedLimit : kPlainLimit);
    if (k == 0 || std::isfinite(narrowest[k])) axes_.push_back(k);
  }
  if (!PackTied(units)) PackFree(units, reach);
}

bool HiddenLayer::PackTied(const Units& units) {
  const Index size = inputs();
  // The other bases take a square root, which would magnify the loss near a centre.
  if (basis_ != Basis::kGaussian || size < 4 || !AllFinite(units.widths)) return false;
  for (Index k = 0; k < size; ++k) input_scales_[k] = 1 / units.widths(0, k);
  coefficients_ = Matrix(units.count(), size + 2);
  for (Index j = 0; j < units.count(); ++j) {
    const double ratio = units.widths(0, 0) / units.widths(j, 0);
    const double factor = Square(ratio);
    double square = 0;
    for (Index k = 0; k < size; ++k) {
      if (!(std::abs(units.widths(0, k) - ratio * units.widths(j, k)) <=
            8 * kEpsilon * units.widths(0, k)))
        return false;
      const double center = (units.centers(j, k) - origin_[k]) * input_scales_[k];
      coefficients_(j, k) = -2 * factor * center;
      square += factor * Square(center);
    }
    if (!(square <= kMaxExpandedSquare) || factor > 1e100 || factor < 1e-100) return false;
    coefficients_(j, size) = factor;
    coefficients_(j, size + 1) = square;
  }
  return true;
}

void HiddenLayer::PackFree(const Units& units, std::span<const double> reach) {
  coefficients_ = offsets_ = Matrix(units.count(), std::ssize(axes_));
  for (const Index k : axes_) input_scales_[k] = std::ldexp(1.0, -std::ilogb(reach[k]));  // Exact.
  for (Index j = 0; j < units.count(); ++j) {
    for (Index n = 0; const Index k : axes_) {
      coefficients_(j, n) =
          std::min(1 / (units.widths(j, k) * input_scales_[k]), 1e100);  // r^2 cannot overflow.
      offsets_(j, n) =
          coefficients_(j, n) * ((units.centers(j, k) - origin_[k]) * input_scales_[k]);
      ++n;
    }
  }
}

HiddenLayer::Tile::Tile(const HiddenLayer& layer, MatrixView points)
    : points_(layer.coefficients_.cols(), PaddedRows(points.rows())),
      given_(points),
      layer_(layer) {
  if (!layer.gates_.empty()) return;
  const Index size = layer.inputs();
  const Index rows = points.rows();
  std::array<double, kTileRows> squares = {};
  for (Index n = 0; const Index k : layer.axes_) {
    const double origin = layer.origin_[k];
    const double limit = layer.limit_[k];
    const double input_scale = layer.input_scales_[k];
    double* __restrict const row = &points_(n++, 0);
    for (Index i = 0; i < rows; ++i) row[i] = points(i, k);  // So that the next loop is in vectors.
    for (Index i = 0; i < rows; ++i) {
      const double gap = row[i] - origin;
      const double raised = gap < -limit ? -limit : gap;
      row[i] = (limit < raised ? limit : raised) * input_scale;
      squares[i] += Square(row[i]);
    }
    std::fill(row + rows, row + width(), 0.0);
  }
  if (!layer.offsets_.empty()) return;
  std::copy_n(squares.begin(), width(), points_->Row(size).begin());
  Fill(points_->Rows(size + 1, 1), 1);
}

void HiddenLayer::Tile::Distances(MatrixView coefficients, MatrixView offsets,
                                  MutableView squares) const {
  if (offsets.empty()) {
    constexpr Index kDepth = 64;  // So many inputs of the tile stay in the nearest cache.
    ForEachPiece(points_->rows(), kDepth, [&](Index first, Index depth) {
      kernels::Best().multiply(coefficients.Cols(first, depth), points_->Rows(first, depth),
                               squares, first == 0 ? kernels::Mode::kAssign : kernels::Mode::kAdd);
    });
  } else {
    kernels::Best().distances(coefficients, offsets, *points_, squares);
  }
}

void HiddenLayer::Tile::Distances(Index first_unit, MutableView squares) const {
  Distances(layer_.coefficients_.Rows(first_unit, squares.rows()),
            layer_.offsets_.Rows(first_unit, squares.rows()), squares);
}

void HiddenLayer::Tile::Activate(std::span<const Index> units, MutableView values) const {
  const Scratch<1024> coefficients(values.rows(), layer_.coefficients_.cols());
  const Scratch<1024> offsets(values.rows(), layer_.offsets_.cols());
  TakeRows(layer_.coefficients_, units, *coefficients);
  TakeRows(layer_.offsets_, units, *offsets);
  Distances(*coefficients, *offsets, values);
  kernels::Best().activate(layer_.basis_, values, {}, shifted_ ? shifts_.data() : nullptr);
}

void HiddenLayer::Tile::MultiplyGates(Index first_unit, MutableView values) const {
  const Scratch<kTileRows> degrees(1, width());
  Fill(values, 1);
  Fill(*degrees, 0);
  for (Index j = 0; j < values.rows(); ++j) {
    for (const Gate& gate : layer_.gates_[first_unit + j]) {
      for (Index i = 0; i < given_.rows(); ++i) degrees(0, i) = gate.Logit(given_.Row(i));
      kernels::Best().logistic(*degrees, 0, 1, 0, *degrees);
      for (Index i = 0; i < width(); ++i) values(j, i) *= degrees(0, i);
    }
  }
}

void HiddenLayer::Tile::Activate(Index first_unit, MutableView values, MutableView slopes) const {
  if (!layer_.gates_.empty()) {
    Fill(slopes, 0);
    MultiplyGates(first_unit, values);
    return;
  }
  Distances(first_unit, values);
  kernels::Best().activate(layer_.basis_, values, slopes, shifted_ ? shifts_.data() : nullptr);
}

bool HiddenLayer::Tile::Rescue(std::span<const double> sums) {
  const auto vanished = [](double sum) { return sum < 1e-30; };
  if (shifted_ || std::ranges::none_of(sums, vanished)) return false;
  for (Index i = 0; i < std::ssize(sums); ++i) shifts_[i] = vanished(sums[i]) ? kInfinity : 0;
  const Scratch<> squares(kChunkUnits, width());
  ForEachPiece(layer_.count(), kChunkUnits, [&](Index first, Index count) {
    Distances(first, squares->Rows(0, count));
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < std::ssize(sums); ++i) {
        if (vanished(sums[i])) shifts_[i] = std::min(shifts_[i], squares(j, i));
      }
    }
  });
  return shifted_ = true;
}

void HiddenLayer::Activate(MatrixView points, MutableView activations, MutableView slopes) const {
  ForEachPiece(points.rows(), kTileRows, [&](Index top, Index rows) {
    Tile tile(*this, points.Rows(top, rows));
    const MutableView values = activations.Cols(top, tile.width());
    const MutableView tile_slopes = slopes.empty() ? slopes : slopes.Cols(top, tile.width());
    const Scratch<kTileRows> sums(1, tile.width());
    do {
      Fill(*sums, 0);
      ForEachPiece(count(), kChunkUnits, [&](Index first, Index units) {
        tile.Activate(first, values.Rows(first, units), tile_slopes.Rows(first, units));
        for (Index j = first; normalize_ && j < first + units; ++j)
          AddScaled(1, values.Row(j), sums->Row(0));
      });
    } while (normalize_ && tile.Rescue(sums->Row(0)));
    if (!normalize_) return;
    for (double& sum : sums->Row(0)) sum = 1 / sum;
    for (const MutableView part : {values, tile_slopes}) {
      for (Index j = 0; j < part.rows(); ++j) {
        for (Index i = 0; i < part.cols(); ++i) part(j, i) *= sums(0, i);
      }
    }
  });
}

void HiddenLayer::Distances(MatrixView points, MutableView squares) const {
  ForEachPiece(points.rows(), kTileRows, [&](Index top, Index rows) {
    Tile(*this, points.Rows(top, rows)).Distances(0, squares.Cols(top, PaddedRows(rows)));
  });
}

void HiddenLayer::Activations(MatrixView points, MutableView rows) const {
  Matrix tile(count(), kTileRows);
  ForEachPiece(points.rows(), kTileRows, [&](Index top, Index size) {
    Activate(points.Rows(top, size), tile);
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < count(); ++j) rows(top + i, j) = tile(j, i);
    }
  });
}

Matrix HiddenLayer::Activations(const Context& context, MatrixView points) const {
  Matrix result(points.rows(), count());
  context.ParallelRanges(points.rows(), cost(), [&](Index first, Index size) {
    Activations(points.Rows(first, size), result.Rows(first, size));
  });
  return result;
}

}  // namespace rbfnet
