#include "interpolation/local_batch.h"

#include "interpolation/direct_sum.h"

namespace rbfnet {

LocalBatch::LocalBatch(const System& system, Index neighbors, const Partials& partials)
    : system_(system),
      partials_(partials),
      monomials_(system.sites.cols(), system.degree),
      size_(neighbors),
      origin_(1, system.sites.cols()),
      points_(system.sites.cols(), size_ * kSize),
      scaled_(points_),
      smoothing_(size_, kSize),
      matrix_(1, size_ * (size_ + 1) / 2 * kSize),
      polynomials_(monomials_.count(), size_ * kSize),
      kernels_(partials.size(), size_ * kSize),
      moments_(partials.size() * monomials_.count(), kSize),
      weights_(kernels_),
      work_(size_, kSize),
      results_(2, kSize) {
  for (Index p = 0; p < partials.size(); ++p)
    at_origin_.Append(monomials_.Evaluate(origin_, partials[p]));
}

void LocalBatch::Set(Index lane, std::span<const double> query, std::span<const Neighbor> neighbors,
                     double smoothing) {
  const double reach = std::sqrt(std::ranges::max(neighbors, {}, &Neighbor::square).square);
  const double scale = reach > 0 ? -1 / reach : -1;  // The gaps point toward the query.
  for (Index n = 0; n < size_; ++n) {
    smoothing_(n, lane) = system_.smoothing[neighbors[n].row];
    for (Index k = 0; k < points_.rows(); ++k) {
      points_(k, n * kSize + lane) = query[k] - system_.sites(neighbors[n].row, k);
      scaled_(k, n * kSize + lane) = scale * points_(k, n * kSize + lane);
    }
  }
  reaches_[lane] = reach;
  smoothings_[lane] = smoothing;
  const double chain = std::pow(-scale, partials_.order());
  for (Index t = 0; t < moments_.rows(); ++t) moments_(t, lane) = chain * at_origin_(t, 0);
}

void LocalBatch::Interpolate(Index lane, std::span<const Neighbor> neighbors, MatrixView values,
                             std::span<double> sums) const {
  for (Index p = 0; p < partials_.size(); ++p) {
    for (Index o = 0; o < values.rows(); ++o) {
      double sum = 0;
      for (Index n = 0; n < size_; ++n) sum += Weight(lane, n, p) * values(o, neighbors[n].row);
      sums[p * values.rows() + o] = sum;
    }
  }
}

void LocalBatch::Solve() {
  const kernels::SiteKernels& simd = kernels::BestForSites();
  simd.lane_distances(points_, matrix_.data());
  kernels::Best().activate(system_.basis, matrix_, {}, nullptr);
  for (Index lane = 0; lane < kSize; ++lane)
    own_variances_[lane] = matrix_(0, lane) + smoothings_[lane];
  for (Index n = 0; n < size_; ++n)
    AddScaled(1, smoothing_.Row(n), matrix_.flat().subspan(n * (n + 3) / 2 * kSize));
  monomials_.Evaluate(scaled_, polynomials_);
  partials_.OfKernel(system_.basis, origin_, points_, kernels_);
  simd.solve_local({size_, monomials_.count(), partials_.size(), matrix_.data(),
                    polynomials_.data(), kernels_.data(), moments_.data(), work_.data(),
                    weights_.data(), &results_(0, 0), &results_(1, 0)});
}

}  // namespace rbfnet
