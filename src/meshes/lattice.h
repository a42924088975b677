// A field on the nodes of a box of cells, evaluated only where it is asked for.
#pragma once

#include <array>
#include <functional>
#include <unordered_map>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// A node or a cell, by its place along each axis. A cell has the place of its lowest corner.
using Place = std::array<int, 3>;

inline Place CornerOf(Place cell, unsigned corner) {
  for (unsigned k = 0; k < 3; ++k) cell[k] += static_cast<int>(corner >> k & 1U);
  return cell;
}

class Lattice {
 public:
  static constexpr int kMostCells = 1'000'000;  ///< Along an axis.

  /// The field at some points, less the level.
  using Field = std::function<Matrix(MatrixView points)>;

  /// Distinct for all places from -1 on, and with two bits to spare.
  static std::uint64_t Key(Place place) {
    const auto along = [&](int k) { return static_cast<std::uint64_t>(place[k]) + 1; };
    return along(0) | along(1) << 20U | along(2) << 40U;
  }

  /// `bounds` are the low edges and then the high ones.
  Lattice(Field field, Vector bounds, Place cells)
      : field_(std::move(field)), bounds_(std::move(bounds)), cells_(cells) {}

  const Field& field() const { return field_; }
  Place cells() const { return cells_; }

  /// Of a place along an axis, which need not be whole.
  double Coordinate(int axis, double place) const;
  double PlaceOf(int axis, double coordinate) const;

  /// The nodes that are wanted are evaluated together.
  void Want(Place node);
  void EvaluateWanted();
  double operator[](Place node) const { return values_.at(Key(node)); }

 private:
  Field field_;
  Vector bounds_;
  Place cells_;
  std::unordered_map<std::uint64_t, double> values_;
  Matrix wanted_;
  std::vector<double*> destinations_;
};

}  // namespace rbfnet
