// Interpolation from each query's nearest sites alone.
#pragma once

#include "interpolation/sites.h"
#include "spatial/levels.h"

namespace rbfnet {

/// Borrows all that it is given. `values` has a row for each output; points are in the system's
/// coordinates.
class Neighborhoods {
 public:
  Neighborhoods(const Sites& sites, const Levels& levels, MatrixView values, Index count)
      : sites_(sites), system_(sites.system()), levels_(levels), values_(values), count_(count) {}

  /// As EvaluateDirectly. With `leave_out`, the points are sites, and each is left out of its own
  /// neighbourhood.
  Matrix Evaluate(const Context& context, MatrixView points, const Partials& partials,
                  bool leave_out = false) const;

  /// The residual of the dense solve around one point.
  double Residual(const Context& context, std::span<const double> point) const;

 private:
  struct Patch {
    System system;
    Tail tail;
    Solution solution;
  };
  void Find(std::span<const double> point, Index count, bool leave_out,
            std::vector<Neighbor>& found) const;

  // How many distinct sites make up the count, some being repeated.
  Index SitesAround(std::span<const double> point, bool leave_out) const;

  // Fills the result's rows for these points, which each take `count` sites.
  void EvaluateAlike(const Context& context, MatrixView points, std::span<const Index> order,
                     Index count, const Partials& partials, bool leave_out,
                     MutableView result) const;
  Patch SolveAround(const Context& context, std::span<const double> point, bool leave_out) const;

  const Sites& sites_;
  const System& system_;
  const Levels& levels_;
  MatrixView values_;
  Index count_;
};

}  // namespace rbfnet
