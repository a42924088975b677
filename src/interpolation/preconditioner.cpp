#include "interpolation/preconditioner.h"

#include "core/fail.h"
#include "interpolation/direct_sum.h"
#include "interpolation/local_batch.h"

namespace rbfnet {

class Preconditioner::RowBuilder {
 public:
  /// `indexes[n]` holds the first kCoarseSites 2^n sites.
  RowBuilder(Preconditioner& owner, const System& system,
             std::span<const std::unique_ptr<NeighborIndex>> indexes, Index block)
      : owner_(owner),
        system_(system),
        indexes_(indexes),
        block_(block),
        size_(NeighborCount(system)),
        batch_(system, size_) {}

  // Smooth kernels, three dimensions, and sites on a line that leave the polynomial open, need some
  // neighbours from a coarser block. Each retry reaches further back, with a faint ridge for sites
  // that nearly coincide.
  void Build(std::vector<Index> sites) {
    for (Index back = ScalingPower(system_.basis) > 2 || system_.sites.cols() == 3 ? 3 : 0;
         !sites.empty(); back += 3) {
      if (back > block_ + 6)
        Fail<IllPosed>("the sites around one of them give no sound local system");
      std::vector<Index> failed;
      ForEachPiece(std::ssize(sites), LocalBatch::kSize, [&](Index first, Index count) {
        BuildBatch(std::span(sites).subspan(first, count), back, failed);
      });
      sites = std::move(failed);
      relative_ridge_ = 1e-9;
    }
  }

 private:
  void FindNeighbors(Index site, Index back) {
    const Index distant = back > 0 ? size_ / 4 : 0;
    indexes_[block_]->Find(system_.sites.Row(site), size_ - distant, near_, site);
    if (distant == 0) return;
    // Between few lines, even the coarsest neighbours are on one. The very first sites lie all
    // over.
    if (back > block_ + 3) {
      for (Index row = 0; std::ssize(near_) < size_; ++row) {
        if (!std::ranges::contains(near_, row, &Neighbor::row))
          near_.push_back({SquaredDistance(system_.sites.Row(site), system_.sites.Row(row)), row});
      }
      return;
    }
    const double reach = near_.back().square;
    for (Index count = 7 * distant / 4; std::ssize(near_) < size_; count = size_) {
      near_.resize(size_ - distant);
      indexes_[std::max<Index>(block_ - back, 0)]->Find(system_.sites.Row(site), count, far_);
      for (const Neighbor& neighbor : far_) {
        const bool fresh =
            neighbor.square > reach || std::ranges::count(near_, neighbor.row, &Neighbor::row) == 0;
        if (fresh && std::ssize(near_) < size_) near_.push_back(neighbor);
      }
      if (count == size_) break;
    }
  }

  void BuildBatch(std::span<const Index> sites, Index back, std::vector<Index>& failed) {
    for (Index lane = 0; lane < std::ssize(sites); ++lane) {
      const Index site = sites[lane];
      FindNeighbors(site, back);
      batch_.Set(lane, system_.sites.Row(site), near_, system_.smoothing[site], relative_ridge_);
      std::ranges::transform(near_, owner_.columns_.Row(site).begin(),
                             [](Neighbor neighbor) { return static_cast<int>(neighbor.row); });
      owner_.columns_(site, size_) = static_cast<int>(site);
    }
    batch_.Solve();
    for (Index lane = 0; lane < std::ssize(sites); ++lane) {
      if (!batch_.Distinct(lane)) {
        failed.push_back(sites[lane]);
        continue;
      }
      const std::span<double> row = owner_.weights_.Row(sites[lane]);
      row[size_] = 1 / std::sqrt(batch_.Variance(lane));
      for (Index n = 0; n < size_; ++n) row[n] = -row[size_] * batch_.Weight(lane, n);
    }
  }

  Preconditioner& owner_;
  const System& system_;
  std::span<const std::unique_ptr<NeighborIndex>> indexes_;
  Index block_;
  Index size_;
  LocalBatch batch_;
  double relative_ridge_ = 0;
  std::vector<Neighbor> near_;
  std::vector<Neighbor> far_;
};

Index Preconditioner::NeighborCount(const System& system) {
  const Index usual = system.sites.cols() < 3 ? 30 : system.basis == Basis::kLinear ? 64 : 80;
  const Index smooth =
      system.basis == Basis::kLinear || system.basis == Basis::kThinPlateSpline ? 0 : 30;
  return std::max(usual + smooth,
                  3 * std::lround(Monomials::Count(system.sites.cols(), system.degree)));
}

Preconditioner::Preconditioner(const Context& context, const System& system)
    : coarse_(system.Take(Iota(kCoarseSites))),
      coarse_tail_(coarse_.MakeTail()),
      columns_(system.size(), NeighborCount(system) + 1),
      weights_(system.size(), columns_.cols()) {
  if (coarse_tail_.rank() < coarse_tail_.count() || columns_.cols() > kCoarseSites)
    Fail<IllPosed>("the coarse sites do not settle the polynomial");
  coarse_solver_ = std::make_unique<DenseSolver>(context, coarse_, coarse_tail_);
  std::vector<Index> ends = {kCoarseSites};
  while (ends.back() < system.size()) ends.push_back(std::min(2 * ends.back(), system.size()));
  std::vector<std::unique_ptr<NeighborIndex>> indexes(ends.size());
  context.ParallelFor(std::ssize(ends), [&](Index n) {
    indexes[ends.size() - 1 - n] =
        std::make_unique<NeighborIndex>(system.sites.Rows(0, ends[ends.size() - 1 - n]));
  });
  for (Index block = 1; block < std::ssize(ends); ++block) {
    context.ParallelRanges(ends[block] - ends[block - 1], 16'000, [&](Index first, Index count) {
      context.Progress("preconditioning",
                       static_cast<double>(ends[block - 1] + first) / system.size());
      RowBuilder(*this, system, indexes, block).Build(Iota(count, ends[block - 1] + first));
    });
  }
}

// The sum of u (u . values) over the rows u. Each part adds into a vector of its own.
Vector Preconditioner::operator()(const Context& context, std::span<const double> values) const {
  constexpr Index kParts = 4;
  const Index rows = weights_.rows() - kCoarseSites;
  std::vector<Vector> parts(kParts);
  context.ParallelFor(kParts, [&](Index part) {
    const Index end = kCoarseSites + rows * (part + 1) / kParts;
    Vector& sums = parts[part] = Vector(end);
    for (Index i = kCoarseSites + rows * part / kParts; i < end; ++i) {
      const std::span<const int> columns = columns_.Row(i);
      const std::span<const double> weights = weights_.Row(i);
      const double along =
          std::transform_reduce(weights.begin(), weights.end(), columns.begin(), 0.0, std::plus<>(),
                                [&](double weight, int j) { return weight * values[j]; });
      for (std::size_t n = 0; n < columns.size(); ++n) sums[columns[n]] += along * weights[n];
    }
  });
  Vector result = std::move(parts.back());
  for (const Vector& part : std::span(parts).first(kParts - 1)) AddScaled(1, part, result);
  Matrix coarse(AsRow(values.first(kCoarseSites)));
  coarse_solver_->Apply(coarse);
  AddScaled(1, coarse.flat(), result);
  return result;
}

}  // namespace rbfnet
