#include "interpolation/sites.h"

#include "core/fail.h"
#include "interpolation/preconditioner.h"
#include "interpolation/refusals.h"

namespace rbfnet {

// A scale-free kernel gives the same fit at any scale, so it gets the one that suits the
// arithmetic.
KernelScale KernelScale::Of(const InterpolationOptions& options, double length) {
  const Basis kernel = options.kernel;
  const double epsilon = options.epsilon.value_or(1);
  // The thin plate's logarithm leaves a multiple of r^2 behind, which only a linear tail absorbs.
  if (ScalingPower(kernel) > 0 && length > 0 &&
      (kernel != Basis::kThinPlateSpline || options.degree >= 1))
    return {1 / length, std::pow(epsilon * length, ScalingPower(kernel))};
  return {epsilon * (kernel == Basis::kGaussian ? std::numbers::sqrt2 : 1), 1};
}

Sites::Sites(const Context& context, MatrixView given, InterpolationOptions options,
             std::vector<Index> labels)
    : given_(given),
      options_(std::move(options)),
      labels_(std::move(labels)),
      system_{options_.kernel, options_.degree.value_or(0), {}, {}, {}} {
  Rescale();
  MergeRepeats();
  system_.sites = Transform(TakeRows(given_, row_of_site_));
  if (system_.size() > kAlwaysDense && given.cols() <= 3) {
    const std::vector<Index> order =
        options_.neighbors ? SpatialOrder(system_.sites)
                           : CoarseFirstOrder(context, system_.sites, Preconditioner::kFirstBlock);
    system_ = system_.Take(order);
    std::vector<Index> position(order.size());
    const std::vector<Index> rows = row_of_site_;
    for (Index n = 0; n < std::ssize(order); ++n)
      std::tie(position[order[n]], row_of_site_[n]) = std::pair(n, rows[order[n]]);
    for (Index& site : site_of_row_) site = position[site];
  }
  CountCopies();
  tail_ = std::make_unique<Tail>(system_.MakeTail());
  RequireFullRank(system_, *tail_, system_.rounding);
}

void Sites::Rescale() {
  const Bounds bounds = Bounds::Of(given_);
  const auto [distance, smoothing] = KernelScale::Of(options_, bounds.Radius(bounds.Widest()));
  scale_ = distance;
  smoothing_unit_ = smoothing;
  for (Index k = 0; k < given_.cols(); ++k) {
    origin_.push_back(bounds.Middle(k));
    system_.rounding.push_back(kEpsilon * scale_ * std::max(-bounds.low[k], bounds.high[k]));
  }
}

void Sites::MergeRepeats() {
  const Index rows = given_.rows();
  const auto smoothing = [&](Index row) {
    return options_.smoothing[options_.smoothing.size() == 1 ? 0 : row];
  };
  std::vector<std::pair<double, Index>> sorted(rows);
  for (Index i = 0; i < rows; ++i) sorted[i] = {given_(i, 0), i};
  std::ranges::sort(sorted, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    const auto [x, y] = std::ranges::mismatch(given_.Row(a.second), given_.Row(b.second));
    return x != given_.Row(a.second).end() ? *x < *y
                                           : std::pair(smoothing(a.second), a.second) <
                                                 std::pair(smoothing(b.second), b.second);
  });
  site_of_row_.resize(rows);
  shares_.resize(rows);
  for (Index first = 0, end = 0; first < rows; first = end) {
    const Index leader = sorted[first].second;
    const auto same = [&](Index n) {
      return sorted[n].first == sorted[first].first &&
             std::ranges::equal(given_.Row(sorted[n].second), given_.Row(leader));
    };
    double total = 0;
    for (; end < rows && (end == first || same(end)); ++end) {
      const Index row = sorted[end].second;
      site_of_row_[row] = std::ssize(row_of_site_);
      total += shares_[row] = end == first            ? 1
                              : smoothing(leader) > 0 ? smoothing(leader) / smoothing(row)
                                                      : 0;
    }
    for (Index n = first + 1; n < end; ++n) shares_[sorted[n].second] /= total;
    shares_[leader] = 1 / total;
    row_of_site_.push_back(leader);
    system_.smoothing.push_back(smoothing(leader) > 0 ? smoothing(leader) / total / smoothing_unit_
                                                      : 0);
  }
}

// With no smoothing a repeat adds nothing, and SciPy would refuse it.
void Sites::CountCopies() {
  copies_.resize(system_.size());
  for (const Index site : site_of_row_) {
    const bool counts =
        options_.neighbors && options_.repeats_are_neighbors && system_.smoothing[site] > 0;
    copies_[site] = counts ? copies_[site] + 1 : 1;
  }
  all_copies_ = std::reduce(copies_.begin(), copies_.end());
}

Matrix Sites::Transform(MatrixView points) const {
  Matrix result(points);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < points.cols(); ++k) result(i, k) = (points(i, k) - origin_[k]) * scale_;
  }
  return result;
}

Matrix Sites::Merge(MatrixView values) const {
  Matrix merged(system_.size(), values.cols());
  for (Index i = 0; i < values.rows(); ++i) {
    AddScaled(shares_[i], values.Row(i), merged.Row(site_of_row_[i]));
    const Index leader = row_of_site_[site_of_row_[i]];
    const bool exact = options_.smoothing[options_.smoothing.size() == 1 ? 0 : i] == 0;
    for (Index o = 0; o < values.cols() && exact && leader != i; ++o) {
      if (std::abs(values(i, o) - values(leader, o)) <= 8 * kEpsilon * std::abs(values(i, o)))
        continue;
      Fail<IllPosed>(
          "Singular matrix: rows {} and {} are the same site with different values ({} and {}). "
          "Pass smoothing='auto', or any "
          "positive smoothing, to average them",
          Label(leader), Label(i), values(leader, o), values(i, o));
    }
  }
  return Transposed(merged);
}

Matrix Sites::Spread(MatrixView merged, bool once) const {
  Matrix values(given_.rows(), merged.rows());
  for (Index i = 0; i < values.rows(); ++i) {
    const Index site = site_of_row_[i];
    for (Index o = 0; o < values.cols() && (!once || row_of_site_[site] == i); ++o)
      values(i, o) = merged(o, site);
  }
  return values;
}

Matrix Sites::Collect(MatrixView spread) const {
  return Transposed(TakeRows(spread, row_of_site_));
}

}  // namespace rbfnet
