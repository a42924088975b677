#include "interpolation/local_fits.h"

#include "network/hidden_layer.h"

namespace rbfnet {

Index NeighborsFor(const System& system, Index usual) {
  const Index terms = std::lround(Monomials::Count(system.sites.cols(), system.degree));
  return std::min(std::max(usual, 3 * terms), system.size() - 1);
}

void SolveEach(
    const Context& context, const System& system, Index count, Index neighbors,
    const std::function<LocalQuery(Index, std::vector<Neighbor>&)>& find,
    const std::function<void(Index, const LocalBatch&, Index, std::span<const Neighbor>)>& use,
    const Partials& partials) {
  context.ParallelRanges(
      count, (neighbors / 6 + 10) * Square(neighbors), [&](Index start, Index size) {
        LocalBatch batch(system, neighbors, partials);
        std::array<std::vector<Neighbor>, LocalBatch::kSize> found;
        ForEachPiece(size, LocalBatch::kSize, [&](Index first, Index lanes) {
          for (Index lane = 0; lane < lanes; ++lane) {
            const auto [point, smoothing] = find(start + first + lane, found[lane]);
            batch.Set(lane, point, found[lane], smoothing);
          }
          batch.Solve();
          for (Index lane = 0; lane < lanes; ++lane)
            use(start + first + lane, batch, lane, found[lane]);
        });
      });
}

Misfits Misfits::Of(const Context& context, const System& system, const Levels& levels,
                    MatrixView values, std::span<const Index> chosen, Levels::Search search) {
  Misfits misfits{Matrix(std::ssize(chosen), values.rows()),
                  Matrix(std::ssize(chosen), values.rows())};
  const auto find = [&](Index n, std::vector<Neighbor>& found) {
    const Index site = chosen[n];
    levels.FindAround(system.sites.Row(site), {search.count, search.level, site, search.excluded},
                      kKrigingAside, found);
    return LocalQuery{system.sites.Row(site), system.smoothing[site]};
  };
  SolveEach(context, system, std::ssize(chosen), search.count, find,
            [&](Index n, const LocalBatch& batch, Index lane, std::span<const Neighbor> found) {
              if (!batch.Sound(lane) || batch.Variance(lane) <= 0) return;
              const std::span<double> errors = misfits.errors.Row(n);
              batch.Interpolate(lane, found, values, errors);
              for (Index o = 0; o < values.rows(); ++o) {
                errors[o] = values(o, chosen[n]) - errors[o];
                misfits.scores(n, o) = errors[o] / std::sqrt(batch.Variance(lane));
              }
            });
  return misfits;
}

}  // namespace rbfnet
