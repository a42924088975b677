#include "interpolation/neighborhoods.h"

#include <map>

#include "core/fail.h"
#include "interpolation/dense_solver.h"
#include "interpolation/direct_sum.h"
#include "interpolation/local_fits.h"
#include "interpolation/refusals.h"

namespace rbfnet {
namespace {

// Past this, a batch of systems outgrows the cache, and LAPACK is faster.
constexpr Index kMaxBatched = 160;

}  // namespace

// A tail with a slope would carry the noise of one survey line far to its side. Short of that, the
// neighbours are the nearest, as in SciPy.
void Neighborhoods::Find(std::span<const double> point, Index count, bool leave_out,
                         std::vector<Neighbor>& found) const {
  const double wild_aside = count >= 8 ? 10 : 300;  // A few sites often fall near a line by chance.
  Levels::Search search{count};
  if (leave_out) {
    levels_.Find(point, {}, found);
    search.own = found[0].row;
  }
  if (system_.degree >= 1) {
    levels_.FindAround(point, search, wild_aside, found);
  } else {
    levels_.Find(point, search, found);
  }
}

Index Neighborhoods::SitesAround(std::span<const double> point, bool leave_out) const {
  const Index most = std::min(count_, system_.size() - (leave_out ? 1 : 0));
  if (sites_.all_copies() == system_.size()) return most;
  std::vector<Neighbor> found;
  Find(point, most, leave_out, found);
  Index sites = 0;
  for (Index copies = 0; sites < std::ssize(found) && copies < count_; ++sites)
    copies += sites_.Copies(found[sites].row);
  return sites;
}

// If the sites still leave the polynomial open, more are taken.
Neighborhoods::Patch Neighborhoods::SolveAround(const Context& context,
                                                std::span<const double> point,
                                                bool leave_out) const {
  std::vector<Neighbor> found;
  for (Index count = std::max<Index>(1, SitesAround(point, leave_out)); count < 4 * system_.size();
       count *= 4) {
    Find(point, count, leave_out, found);
    std::vector<Index> rows(found.size());
    std::ranges::transform(found, rows.begin(), &Neighbor::row);
    System patch = system_.Take(rows);
    Tail tail = patch.MakeTail();
    if (rows.empty() || tail.rank() < tail.count()) continue;
    Matrix values(values_.rows(), patch.size());
    for (Index o = 0; o < values.rows(); ++o)
      std::ranges::copy(Take(values_.Row(o), rows), values.Row(o).begin());
    Solution solution = DenseSolver(context, patch, tail).Solve(context, values);
    if (solution.residual > kWorstResidual) FailToFit(sites_, values_, solution.residual);
    return {std::move(patch), std::move(tail), std::move(solution)};
  }
  Fail<IllPosed>(
      "without one of the sites, the others do not settle the polynomial; pass a lower `degree`");
}

Matrix Neighborhoods::Evaluate(const Context& context, MatrixView points, const Partials& partials,
                               bool leave_out) const {
  // The systems of one batch must be of one size.
  std::vector<Index> counts(points.rows());
  context.ParallelRanges(points.rows(), 100 * count_, [&](Index first, Index size) {
    for (Index i = first; i < first + size; ++i) counts[i] = SitesAround(points.Row(i), leave_out);
  });
  std::map<Index, std::vector<Index>> by_count;
  for (const Index i : SpatialOrder(points)) by_count[counts[i]].push_back(i);
  Matrix result(points.rows(), partials.size() * values_.rows());
  for (const auto& [count, order] : by_count)
    EvaluateAlike(context, points, order, count, partials, leave_out, result);
  return result;
}

void Neighborhoods::EvaluateAlike(const Context& context, MatrixView points,
                                  std::span<const Index> order, Index count,
                                  const Partials& partials, bool leave_out,
                                  MutableView result) const {
  const auto solve_alone = [&](Index n) {
    const MatrixView point = points.Rows(order[n], 1);
    const Patch patch = SolveAround(context, point.Row(0), leave_out);
    Copy(EvaluateDirectly(context, patch.system, patch.tail, patch.solution, point, partials),
         result.Rows(order[n], 1));
  };
  if (count > kMaxBatched || system_.degree < MinimumDegree(system_.basis) ||
      count < std::max<Index>(1, sites_.tail().count())) {
    context.ParallelFor(std::ssize(order), solve_alone);
    return;
  }
  const auto find = [&](Index n, std::vector<Neighbor>& found) {
    Find(points.Row(order[n]), count, leave_out, found);
    return LocalQuery{points.Row(order[n])};
  };
  SolveEach(
      context, system_, std::ssize(order), count, find,
      [&](Index n, const LocalBatch& batch, Index lane, std::span<const Neighbor> found) {
        if (batch.Sound(lane)) {
          batch.Interpolate(lane, found, values_, result.Row(order[n]));
        } else {
          solve_alone(n);
        }
      },
      partials);
}

double Neighborhoods::Residual(const Context& context, std::span<const double> point) const {
  return SolveAround(context, point, false).solution.residual;
}

}  // namespace rbfnet
