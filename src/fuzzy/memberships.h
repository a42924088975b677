// A Gaussian unit, a unit of gates and a spike are each a product of one membership for each
// column.
#pragma once

#include "rbfnet/network/network.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// Borrows the map and the network. Units are numbered as in Network::Activations. It leaves out
/// mixes and tilted gates, which belong to no one column.
class Memberships {
 public:
  Memberships(const InputMap& map, const Network& network) : map_(map), network_(network) {}

  /// Those that the unit does not ignore.
  std::vector<Index> ColumnsOf(Index unit) const;

  /// `points` are as ByInput gives them. Writes a row like theirs for each of the `columns`.
  void Write(Index unit, std::span<const Index> columns, MatrixView points,
             MutableView degrees) const;

  /// The same for one column, from a row of encoded inputs for each point.
  Vector Along(Index unit, Index column, MatrixView inputs) const;

  /// A padded row for each input.
  static Matrix ByInput(MatrixView inputs);

 private:
  double RateOf(Index unit, Index input) const;
  void AddSquares(Index unit, Index input, std::span<const double> values,
                  std::span<double> squares) const;
  static void MultiplyByGate(const Gate& gate, MatrixView points, std::span<double> degrees);
  std::span<const Gate> GatesOf(Index unit) const;

  const InputMap& map_;
  const Network& network_;
};

}  // namespace rbfnet
