// Kriging from a few neighbours: what they predict at a place, and with what variance.
#pragma once

#include "interpolation/local_batch.h"
#include "spatial/levels.h"

namespace rbfnet {

/// How far off a line of neighbours a place may be before kriging looks for others.
inline constexpr double kKrigingAside = 4;

/// At least `usual`, and enough for the polynomial, as far as the other sites allow.
Index NeighborsFor(const System& system, Index usual);

struct LocalQuery {
  std::span<const double> point;
  double smoothing = 0;  ///< Its own, which counts toward the variance.
};

/// Solves a small system for each of `count` queries, in parallel. `find(i, found)` gives a query
/// and exactly `neighbors` sites. `use(i, batch, lane, found)` takes the result, sound or not.
void SolveEach(
    const Context& context, const System& system, Index count, Index neighbors,
    const std::function<LocalQuery(Index, std::vector<Neighbor>&)>& find,
    const std::function<void(Index, const LocalBatch&, Index, std::span<const Neighbor>)>& use,
    const Partials& partials = Partials::Value());

/// How far sites are from what their neighbours predict.
struct Misfits {
  /// Of the `chosen` sites, from those of a level that are not excluded. `values` has a row for
  /// each output.
  static Misfits Of(const Context& context, const System& system, const Levels& levels,
                    MatrixView values, std::span<const Index> chosen, Levels::Search search);

  Matrix errors;  ///< A row for each of those sites, and a column for each output.
  Matrix scores;  ///< The same over the root of the kriging variance. Zero where that has none.
};

}  // namespace rbfnet
