#include "core/moments.h"

namespace rbfnet {

Moments MomentsOf(std::span<const double> values, std::span<const double> weights) {
  Moments result{.low = kInfinity, .high = -kInfinity};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    result.weight += std::isnan(value) ? 0 : weights[i];
    result.has_gaps |= std::isnan(value);
    result.low = std::min(result.low, value);
    result.high = std::max(result.high, value);
  }
  if (result.low > result.high) return {.has_gaps = true};

  // Measuring from the middle of the range, in half ranges, rules out overflow and underflow.
  const double middle = result.low / 2 + result.high / 2;
  const double radius = result.high / 2 - result.low / 2;
  result.mean = middle;
  if (radius <= 2 * kEpsilon * std::abs(middle)) return result;
  const auto average = [&](const auto& term) {
    double sum = 0;

    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      sum += weights[i] * term((values[i] - middle) / radius);
    }
    return sum / result.weight;
  };
  const double mean = average([](double z) { return z; });
  result.mean += radius * mean;
  result.deviation = radius * std::sqrt(average([&](double z) { return Square(z - mean); }));
  return result;
}

void Moments::Merge(const Moments& other) {
  const bool gaps = has_gaps || other.has_gaps;
  if (weight == 0) {
    *this = other;
  } else if (other.weight > 0) {
    weight += other.weight;
    const double share = other.weight / weight;
    const double half_gap = other.mean / 2 - mean / 2;
    deviation = std::hypot(std::sqrt(1 - share) * deviation, std::sqrt(share) * other.deviation,
                           2 * std::sqrt(share * (1 - share)) * half_gap);
    mean = std::lerp(mean, other.mean, share);
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    if (high / 2 - low / 2 <= 2 * kEpsilon * std::abs(mean)) deviation = 0;
  }
  has_gaps = gaps;
}

std::vector<Moments> ColumnMoments(MatrixView matrix, std::span<const double> weights) {
  const Matrix columns = Transposed(matrix);
  std::vector<Moments> result(matrix.cols());
  for (Index k = 0; k < matrix.cols(); ++k) result[k] = MomentsOf(columns.Row(k), weights);
  return result;
}

}  // namespace rbfnet
