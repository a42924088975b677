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
  /// So many outputs may share each evaluation of the kernel. More would outgrow the cache.
  static constexpr Index kOutputsAtOnce = 16;

  /// If the targets are the sources themselves, each near pair is evaluated once for both. If so
  /// many `uses` would not repay the expansions, every pair is near.
  FastSum(const Context& context, Basis basis, MatrixView sources, MatrixView targets, int accuracy,
          int uses = 1);

  /// The accuracy to try after one whose error was `excess` times too large.
  static int NextAccuracy(int accuracy, double excess);

  /// The accuracy that usually suffices for a residual of a millionth.
  static int UsualAccuracy(Basis basis, MatrixView sources);

  /// Whether it has no expansions, and so no error but rounding.
  bool exact() const { return skeletons_.empty(); }

  /// Of one sum, in the unit of CostOfPair.
  double Cost() const;

  /// As AddKernelSums lays them out, with a column for each target.
  Matrix operator()(const Context& context, MatrixView coefficients,
                    const Partials& partials = Partials::Value()) const;

 private:
  class Pass;

  // The root and its children all touch, so they need no expansions.
  static constexpr Index kFirstFarLevel = 2;

  Basis basis_;
  bool mutual_;
  Index nodes_;
  BoxTree tree_;
  std::vector<std::shared_ptr<const Skeleton>> skeletons_;  // For each level.
};

}  // namespace rbfnet
