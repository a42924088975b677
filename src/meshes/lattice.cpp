#include "meshes/lattice.h"

#include <cmath>

namespace rbfnet {

double Lattice::Coordinate(int axis, double place) const {
  return std::lerp(bounds_[axis], bounds_[3 + axis], place / cells_[axis]);
}

double Lattice::PlaceOf(int axis, double coordinate) const {
  return cells_[axis] * (coordinate - bounds_[axis]) / (bounds_[3 + axis] - bounds_[axis]);
}

void Lattice::Want(Place node) {
  const auto [entry, fresh] = values_.try_emplace(Key(node));
  if (!fresh) return;
  destinations_.push_back(&entry->second);
  wanted_.Append(
      AsRow(std::array{Coordinate(0, node[0]), Coordinate(1, node[1]), Coordinate(2, node[2])}));
}

void Lattice::EvaluateWanted() {
  if (destinations_.empty()) return;
  const Matrix values = field_(wanted_);
  for (Index n = 0; n < values.rows(); ++n) *destinations_[n] = values(n, 0);
  wanted_ = {};
  destinations_.clear();
}

}  // namespace rbfnet
