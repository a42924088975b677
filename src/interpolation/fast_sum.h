// Kernel sums in linear time: a fast multipole method whose expansions are weights at skeleton
// nodes.
#pragma once

#include "interpolation/skeleton.h"
#include "rbfnet/core/context.h"
#include "spatial/box_tree.h"

namespace rbfnet {

/// For one to three dimensions. The result does not depend on the threads.
class FastSum {
 public:
  /// If the targets are the sources themselves, each near pair is evaluated once for both.
  FastSum(const Context& context, Basis basis, MatrixView sources, MatrixView targets,
          int accuracy);

  /// The accuracy to try after one whose error was `excess` times too large.
  static int NextAccuracy(int accuracy, double excess);

  /// The accuracy that usually suffices for a residual of a millionth.
  static int UsualAccuracy(Basis basis, Index dimensions);

  /// The sum at each target, for one coefficient at each source.
  Vector operator()(const Context& context, std::span<const double> coefficients) const;

 private:
  struct Pass;
  Matrix Nodes(Index level, const Box& box) const;
  void ForEachPart(Index level, const Box& box, Span Box::* side, Vector& at_points,
                   std::vector<Matrix>& at_nodes, const auto& use) const;
  void Gather(Index level, Span boxes, Pass& pass) const;
  void AddFarField(Index level, Span boxes, Pass& pass) const;
  void Scatter(Index level, Span boxes, Pass& pass) const;
  void AddNearField(Index box, Pass& pass) const;
  void AddMutualField(Index box, Pass& pass) const;
  std::vector<Index> LaterNeighbors(Index box) const;
  void AddSources(const Box& box, const Pass& pass, MatrixView targets, MutableView sums) const;

  Basis basis_;
  bool mutual_;
  BoxTree tree_;
  std::vector<std::shared_ptr<const Skeleton>> skeletons_;  // For each level.
};

}  // namespace rbfnet
