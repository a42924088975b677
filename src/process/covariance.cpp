#include "process/covariance.h"

#include "core/moments.h"
#include "linalg/dense.h"
#include "network/trainable_layer.h"

namespace rbfnet {
namespace {

Matrix TimesRoots(Matrix points, std::span<const double> rates) {
  for (Index k = 0; k < points.cols(); ++k) {
    const double root = std::sqrt(rates[k]);
    for (Index i = 0; i < points.rows(); ++i) points(i, k) *= root;
  }
  return points;
}

}  // namespace

std::pair<Units, std::vector<Trend::Curve>> Trend::UnitsFor(MatrixView points, Basis basis) {
  constexpr double kSpacing = 1.3;  // In widths.
  const std::vector<Moments> spans = ColumnMoments(points, Vector(points.rows(), 1));
  Matrix centers;
  Matrix widths;
  std::vector<Curve> curves;
  for (Index k = 0; k < points.cols(); ++k) {
    Vector center(points.cols());
    Vector width(points.cols(), kInfinity);
    for (Index level = 0; level < kLevels; ++level) {
      const auto gaps = static_cast<Index>(std::ceil(std::exp2(level) / kSpacing));
      if (spans[k].deviation > 0) width[k] = (spans[k].high - spans[k].low) / std::exp2(level);
      for (Index n = 0; n <= gaps; ++n) {
        center[k] = std::midpoint(spans[k].low, spans[k].high) +
                    (spans[k].deviation > 0 ? (n - gaps / 2.0) * kSpacing * width[k] : 0);
        centers.Append(AsRow(center));
        widths.Append(AsRow(width));
        curves.push_back({k, level});
      }
    }
  }
  return {{std::move(centers), std::move(widths), basis}, std::move(curves)};
}

Matrix Trend::Features(const Probes& probes) const {
  const Index inputs = units_.inputs();
  Matrix values(units_.count(), PaddedRows(probes.count()));
  Matrix slopes = probes.has_slopes() ? values : Matrix();
  layer_.Activate(probes.points, values, slopes);
  Matrix features(inputs + units_.count(), probes.size());
  Copy(Transposed(probes.points), features.Rows(0, inputs).Cols(0, probes.count()));
  Copy(values.Cols(0, probes.count()),
       features.Rows(inputs, units_.count()).Cols(0, probes.count()));
  for (Index a = probes.count(); a < probes.size(); ++a) {
    const auto [i, k] = probes.observations[a];
    features(k, a) = 1;
    for (Index j = 0; j < units_.count(); ++j) {
      features(inputs + j, a) = 2 * slopes(j, i) * (probes.points(i, k) - units_.centers(j, k)) /
                                Square(units_.widths(j, k));
    }
  }
  return features;
}

TermBlocks::TermBlocks(const Covariance& covariance, const Probes& left, const Probes& right)
    : covariance_(covariance), left_(left), right_(right) {
  // A Gaussian is its own derivative, but for a factor.
  const bool needs_slopes = &left == &right && covariance.basis != Basis::kGaussian;
  for (Index s = 0; s < covariance.rates.rows(); ++s) {
    const std::span<const double> rates = covariance.rates.Row(s);
    const Matrix columns = PaddedTranspose<double>(TimesRoots(right.points, rates));
    Matrix& values = values_.emplace_back(left.count(), columns.cols());
    Matrix& slopes = slopes_.emplace_back(needs_slopes ? values.rows() : 0, values.cols());
    kernels::BestForSites().gaps(TimesRoots(left.points, rates), columns, values);
    kernels::Best().activate(covariance.basis, values, slopes, nullptr);
  }
}

// A Gaussian term g has the derivative -rate_k (x_k - x'_k) g along x_k, and its opposite along
// x'_k. Calls visit(a, b, factors, shared), where observations a and b have the covariance
// `factors + shared`: g times the factors of both, and rate_k g if both are slopes along one input.
void TermBlocks::ForEachPairWithSlope(Index term, const auto& visit) const {
  const std::span<const double> rates = covariance_.rates.Row(term);
  for (Index a = 0; a < left_.size(); ++a) {
    const auto [i, k] = left_.observations[a];
    for (Index b = a < left_.count() ? right_.count() : 0; b < right_.size(); ++b) {
      const auto [j, l] = right_.observations[b];
      const auto factor = [&](Index input, double sign) {
        return input == Observation::kValue
                   ? 1
                   : sign * rates[input] * (left_.points(i, input) - right_.points(j, input));
      };
      const double value = covariance_.heights[term] * values_[term](i, j);
      visit(a, b, value * factor(k, -1) * factor(l, 1), k == l ? value * rates[k] : 0);
    }
  }
}

void TermBlocks::AddTo(MutableView matrix) const {
  for (Index s = 0; s < std::ssize(values_); ++s) {
    for (Index i = 0; i < left_.count(); ++i)
      AddScaled(covariance_.heights[s], values_[s].Row(i).first(right_.count()), matrix.Row(i));
    ForEachPairWithSlope(s, [&](Index a, Index b, double factors, double shared) {
      matrix(a, b) += factors + shared;
    });
  }
}

void TermBlocks::Differentiate(MatrixView pulls, Covariance& derivatives) const {
  const Matrix& points = left_.points;
  const Index count = left_.count();
  const Matrix extended = SideBySide(points, Matrix(count, 1, 1));
  Matrix by_square(count, count);  // The derivatives by r^2 between each two points.
  derivatives.rates = Matrix(covariance_.rates.rows(), points.cols());
  derivatives.heights.assign(values_.size(), 0);
  for (Index s = 0; s < std::ssize(values_); ++s) {
    const double height = covariance_.heights[s];
    const std::span<double> by_rate = derivatives.rates.Row(s);
    const Matrix& slopes = slopes_[s].empty() ? values_[s] : slopes_[s];
    const double slope_factor = slopes_[s].empty() ? -height / 2 : height;
    Vector by_column(count);  // Sums down the columns need no reduction, and so take SIMD.
    for (Index i = 0; i < count; ++i) {
      const double* __restrict const pull = pulls.Row(i).data();
      for (Index j = 0; j < count; ++j) {
        by_column[j] += pull[j] * values_[s](i, j);
        by_square(i, j) = slope_factor * pull[j] * slopes(i, j);
      }
    }
    derivatives.heights[s] = height * Sum(by_column);
    ForEachPairWithSlope(s, [&](Index a, Index b, double factors, double shared) {
      const Observation& one = left_.observations[a];
      const Observation& other = left_.observations[b];
      const double pull = pulls(a, b) * (factors + shared);
      derivatives.heights[s] += pull;
      by_square(one.point, other.point) -= pull / 2;
      if (one.is_slope()) by_rate[one.input] += pull;
      if (other.is_slope()) by_rate[other.input] += pulls(a, b) * factors;
    });
    // For a symmetric m, sum_ij m_ij (x_i - x_j)^2 = 2 sum_i x_i (x_i sum_j m_ij - sum_j m_ij x_j).
    const Matrix sums = linalg::Product(by_square, extended);
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < points.cols(); ++k) {
        by_rate[k] += 2 * covariance_.rates(s, k) * points(i, k) *
                      (points(i, k) * sums(i, points.cols()) - sums(i, k));
      }
    }
  }
}

}  // namespace rbfnet
