// Longitude and latitude as kilometres. Any further coordinates stay as they are.
#pragma once

#include <array>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// A region is flattened, by the stereographic projection about its middle, which keeps shapes and
/// within 15 degrees stretches by under 2%. So it gets the speed of two dimensions, and an
/// anisotropy. Anything wider lies on a sphere in space.
class Globe {
 public:
  explicit Globe(MatrixView sites);

  /// How many coordinates the two angles become.
  Index axes() const { return flat_ ? 2 : 3; }

  /// @throws InvalidData for a latitude past a pole.
  [[nodiscard]] Matrix Positions(MatrixView points) const;

  /// The derivatives of a point's position (rows) by its coordinates (columns).
  [[nodiscard]] Matrix Jacobian(std::span<const double> point) const;

 private:
  using Direction = std::array<double, 3>;

  bool flat_ = false;
  std::array<Direction, 3> frame_ = {};  // East, north and up at the middle.
};

}  // namespace rbfnet
