#include "interpolation/local_batch.h"

#include "interpolation/direct_sum.h"

namespace rbfnet {

LocalBatch::LocalBatch(const System& system, Index neighbors)
    : system_(system),
      monomials_(system.sites.cols(), system.degree),
      size_(neighbors),
      points_(system.sites.cols(), (size_ + 1) * kSize),
      scaled_(points_.rows(), size_ * kSize),
      smoothing_(size_ + 1, kSize),
      matrix_(1, (size_ + 1) * (size_ + 2) / 2 * kSize),
      polynomials_(monomials_.count(), size_ * kSize),
      weights_(size_, kSize),
      work_(weights_),
      results_(2, kSize) {}

void LocalBatch::Set(Index lane, std::span<const double> query, std::span<const Neighbor> neighbors,
                     double smoothing, double relative_ridge) {
  const double reach = std::sqrt(std::ranges::max(neighbors, {}, &Neighbor::square).square);
  const double scale = reach > 0 ? 1 / reach : 1;
  changes_[lane] = std::pow(reach, ScalingPower(system_.basis));
  const double ridge = relative_ridge * changes_[lane];
  for (Index n = 0; n < size_; ++n) {
    smoothing_(n, lane) = system_.smoothing[neighbors[n].row] + ridge;
    for (Index k = 0; k < points_.rows(); ++k) {
      points_(k, n * kSize + lane) = system_.sites(neighbors[n].row, k) - query[k];
      scaled_(k, n * kSize + lane) = scale * points_(k, n * kSize + lane);
    }
  }
  smoothing_(size_, lane) = smoothing + ridge;
}

void LocalBatch::Interpolate(Index lane, std::span<const Neighbor> neighbors, MatrixView values,
                             MutableView column) const {
  for (Index o = 0; o < values.rows(); ++o) {
    double sum = 0;
    for (Index n = 0; n < size_; ++n) sum += Weight(lane, n) * values(o, neighbors[n].row);
    column(o, 0) = sum;
  }
}

void LocalBatch::Solve() {
  const kernels::SiteKernels& simd = kernels::BestForSites();
  simd.lane_distances(points_, matrix_.data());
  kernels::Best().activate(system_.basis, matrix_, {}, nullptr);
  for (Index n = 0; n <= size_; ++n)
    AddScaled(1, smoothing_.Row(n), matrix_.flat().subspan(n * (n + 3) / 2 * kSize));
  monomials_.Evaluate(scaled_, polynomials_);
  simd.solve_local({size_, monomials_.count(), matrix_.data(), polynomials_.data(), work_.data(),
                    weights_.data(), &results_(0, 0), &results_(1, 0)});
}

}  // namespace rbfnet
