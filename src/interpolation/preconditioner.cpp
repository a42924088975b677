#include "interpolation/preconditioner.h"

#include <bit>
#include <optional>

#include "core/fail.h"
#include "interpolation/direct_sum.h"
#include "linalg/dense.h"
#include "solvers/small_cholesky.h"
#include "spatial/neighbors.h"

namespace rbfnet {
namespace {

// How groups and their neighbours are chosen, and what that comes to for each site.
struct Plan {
  Index exact;    // So many first sites are one group.
  Index members;  // Of each later group.
  Index nearest;  // Earlier sites around each member.
  Index coarser;  // Sites around a few members, in each thinner set.
  Preconditioner::Price price;
};

// More neighbours save steps. The dearer a step, the more of them pay; past that point the whole
// time rises only slowly, and new values on the same sites get cheaper.
Plan PlanFor(const System& system) {
  constexpr Index kMostWithMemoryToSpare = 300'000;
  if (system.sites.cols() < 3 && system.size() > kMostWithMemoryToSpare)
    return {.exact = 256, .members = 16, .nearest = 12, .coarser = 12, .price = {8000, 800}};
  if (system.sites.cols() < 3)
    return {.exact = 256, .members = 16, .nearest = 32, .coarser = 32, .price = {18'000, 1400}};
  if (CostOfPair(system.basis) == 1)
    return {.exact = 512, .members = 32, .nearest = 48, .coarser = 48, .price = {45'000, 3000}};
  return {.exact = 1024, .members = 64, .nearest = 64, .coarser = 64, .price = {110'000, 5000}};
}

// Finds earlier sites at three scales. Down a hole or along the edge of a wing the nearest all lie
// on one line, and only the thinner sets show what lies around it.
class Surroundings {
 public:
  Surroundings(const Context& context, MatrixView sites) : sites_(sites) {
    indexes_.resize(BlockOf(sites.rows() - 1) + 1);
    context.ParallelFor(std::ssize(indexes_), [&](Index n) {
      const Index block = std::ssize(indexes_) - 1 - n;
      const Index end = std::min(Preconditioner::kFirstBlock << block, sites.rows());
      indexes_[block] = std::make_unique<NeighborIndex>(sites.Rows(0, end));
    });
  }

  // In order, with the members themselves last.
  std::vector<Index> Of(Index first, Index members, const Plan& plan, Index widening) const {
    std::vector<Index> sites = Iota(members, first);
    if (first == 0) return sites;
    std::vector<Neighbor> found;
    const auto add = [&](int block, Index step, Index count) {
      for (Index member = std::min(step, members) / 2; member < members; member += step) {
        indexes_[block]->Find(sites_.Row(first + member), count * widening, found, first);
        for (const Neighbor& neighbor : found) sites.push_back(neighbor.row);
      }
    };
    add(BlockOf(first), 1, plan.nearest);
    // A quarter of the sites so far, and then a sixteenth.
    for (const auto& [back, step] : {std::pair(2, 8), {4, 32}}) {
      if (BlockOf(first) >= back) add(BlockOf(first) - back, step, plan.coarser);
    }
    if (widening > 1) sites.append_range(Iota(Preconditioner::kFirstBlock));
    std::ranges::sort(sites);
    sites.erase(std::ranges::unique(sites).begin(), sites.end());
    return sites;
  }

 private:
  static int BlockOf(Index site) {
    return std::bit_width(static_cast<std::size_t>(site / Preconditioner::kFirstBlock));
  }

  MatrixView sites_;
  std::vector<std::unique_ptr<NeighborIndex>> indexes_;  // Of the sites up to each block's end.
};

// Sites that settle the polynomial, and their Lagrange polynomials at all the sites.
struct Anchors {
  // By elimination with pivoting. None, if the first `candidates` sites will not do.
  static std::optional<Anchors> Among(const System& patch, Index candidates) {
    Anchors anchors{{}, patch.MakeTail().basis()};
    Matrix& lagrange = anchors.lagrange;
    for (Index t = 0; t < lagrange.rows(); ++t) {
      const std::span<double> row = lagrange.Row(t);
      const auto pivot =
          std::ranges::max_element(row.first(candidates), {}, [](double x) { return std::abs(x); });
      if (std::abs(*pivot) < 1e-5) return {};
      const Index site = anchors.sites.emplace_back(pivot - row.begin());
      Scale(row, 1 / *pivot);
      for (Index other = 0; other < lagrange.rows(); ++other) {
        if (other != t) AddScaled(-lagrange(other, site), row, lagrange.Row(other));
      }
    }
    return anchors;
  }

  std::vector<Index> sites;
  Matrix lagrange;
};

// The kernel between errors of the anchors' polynomial, Z K Z', is definite. With L their Lagrange
// polynomials it is K + L'W + W'L. Returns the upper triangle of its negative, in which the
// anchors' own rows, which would be zero, are those of the identity.
Matrix NegatedKernel(const System& patch, const Anchors& anchors, double ridge) {
  const Index size = patch.size();
  const Index terms = std::ssize(anchors.sites);
  const Matrix columns = Columns(patch.sites);
  Matrix at_anchors(terms, columns.cols());
  KernelBlock(patch.basis, TakeRows(patch.sites, anchors.sites), columns, at_anchors);
  Matrix between(terms, terms);
  for (Index t = 0; t < terms; ++t) {
    at_anchors(t, anchors.sites[t]) += patch.smoothing[anchors.sites[t]] + ridge;
    std::ranges::copy(Take(at_anchors.Row(t), anchors.sites), between.Row(t).begin());
  }
  Matrix lagrange(terms, columns.cols());
  Copy(anchors.lagrange, lagrange.Cols(0, size));
  Matrix minus_w = at_anchors;
  linalg::AddProduct(between, lagrange, minus_w, -0.5);
  Matrix left = lagrange;
  left.Append(minus_w);
  Matrix right = minus_w;
  right.Append(lagrange);

  Matrix kernel(size, columns.cols());
  ForEachPiece(size, 8, [&](Index first, Index count) {
    const Index width = columns.cols() - first;
    const MutableView rows = kernel.Rows(first, count).Cols(first, width);
    KernelBlock(patch.basis, patch.sites.Rows(first, count), columns.Cols(first, width), rows);
    for (Index i = 0; i < count; ++i) {
      rows(i, i) += patch.smoothing[first + i] + ridge;
      Scale(rows.Row(i), -1);
    }
    if (terms > 0)
      kernels::Best().multiply_transposed(left.Cols(first, count), right.Cols(first, width), rows,
                                          kernels::Mode::kAdd);
  });
  for (const Index site : anchors.sites) {
    Fill(kernel.Rows(site, 1), 0);
    Fill(kernel.Cols(site, 1), 0);
    kernel(site, site) = -1;
  }
  return kernel;
}

// Z' times the members' columns of the inverse of its factor. Empty if it is not definite.
Matrix WeightsOf(const System& patch, const Anchors& anchors, Index members, double ridge) {
  Matrix factor = NegatedKernel(patch, anchors, ridge);
  if (!FactorNegated(factor)) return {};
  Matrix weights = LastColumnsOfInverse(factor, members);
  for (const Index site : anchors.sites) Fill(weights.Rows(site, 1), 0);
  Matrix seen(anchors.lagrange.rows(), weights.cols());
  kernels::Best().multiply(anchors.lagrange, weights, seen, kernels::Mode::kAssign);
  for (Index t = 0; t < seen.rows(); ++t) AddScaled(-1, seen.Row(t), weights.Row(anchors.sites[t]));
  return weights;
}

}  // namespace

Preconditioner::Price Preconditioner::PricePerSite(const System& system) {
  return PlanFor(system).price;
}

Preconditioner::Preconditioner(const Context& context, const System& system, double ridge) {
  const Plan plan = PlanFor(system);
  const Surroundings surroundings(context, system.sites);
  groups_.resize(1 + CeilDiv(system.size() - plan.exact, plan.members));
  context.ParallelFor(std::ssize(groups_), [&](Index n) {
    context.Progress("preconditioning", static_cast<double>(n) / std::ssize(groups_));
    const Index first = n == 0 ? 0 : plan.exact + (n - 1) * plan.members;
    const Index members = std::min(n == 0 ? plan.exact : plan.members, system.size() - first);
    auto& [sites, weights] = groups_[n];
    for (const Index widening : {1, 2, 6}) {
      sites = surroundings.Of(first, members, plan, widening);
      const System patch = system.Take(sites);
      const std::optional<Anchors> anchors =
          Anchors::Among(patch, n == 0 ? members : patch.size() - members);
      if (!anchors) continue;
      // A ridge that is too large for one group and not the next would slow the iteration.
      for (const double noises : {0.02, 1.0, 1e3}) {
        weights = WeightsOf(patch, *anchors, members, ridge + noises * patch.KernelNoise());
        if (!weights.empty()) return;
      }
    }
    Fail<IllPosed>("the sites around some of them give no sound local system");
  });
}

// The sum of u (u . values) over the sites' weights u. Each part adds into a matrix of its own.
Matrix Preconditioner::operator()(const Context& context, MatrixView values) const {
  constexpr Index kParts = 4;
  const Index outputs = values.rows();
  std::vector<Matrix> parts(kParts);
  context.ParallelFor(kParts, [&](Index part) {
    Matrix& sums = parts[part] = Matrix(outputs, values.cols());
    for (Index n = std::ssize(groups_) * part / kParts;
         n < std::ssize(groups_) * (part + 1) / kParts; ++n) {
      const auto& [sites, weights] = groups_[n];
      Matrix local(outputs, weights.rows());
      for (Index o = 0; o < outputs; ++o) {
        for (Index j = 0; j < std::ssize(sites); ++j) local(o, j) = values(o, sites[j]);
      }
      Matrix along(outputs, weights.cols());
      Matrix returned(weights.rows(), outputs);
      kernels::Best().multiply(local, weights, along, kernels::Mode::kAssign);
      kernels::Best().dot_rows(weights, along, returned);
      for (Index o = 0; o < outputs; ++o) {
        for (Index j = 0; j < std::ssize(sites); ++j) sums(o, sites[j]) += returned(j, o);
      }
    }
  });
  for (const Matrix& part : std::span(parts).subspan(1)) AddScaled(1, part.flat(), parts[0].flat());
  return std::move(parts[0]);
}

}  // namespace rbfnet
