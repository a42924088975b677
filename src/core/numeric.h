// Small arithmetic that every layer shares.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

constexpr Index CeilDiv(Index a, Index b) { return (a + b - 1) / b; }

template <class T>
constexpr T Square(T x) {
  return x * x;
}

inline double Sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

inline double Dot(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

inline double SquaredDistance(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                               [](double x, double y) { return Square(x - y); });
}

/// to += factor * from
inline void AddScaled(double factor, std::span<const double> from, std::span<double> to) {
  for (std::size_t i = 0; i < from.size(); ++i) to[i] += factor * from[i];
}

inline void Scale(std::span<double> values, double factor) {
  for (double& value : values) value *= factor;
}

/// The least and the greatest. Unlike std::ranges::minmax, it has no branch to guess wrong.
inline std::pair<double, double> Extremes(std::span<const double> values) {
  std::pair range(kInfinity, -kInfinity);
  for (const double value : values)
    range = {std::min(range.first, value), std::max(range.second, value)};
  return range;
}

inline Index ArgMax(std::span<const double> values) {
  return std::ranges::max_element(values) - values.begin();
}

inline Index ArgMin(std::span<const double> values) {
  return std::ranges::min_element(values) - values.begin();
}

inline std::vector<Index> Iota(Index count, Index first = 0) {
  std::vector<Index> result(count);
  std::ranges::iota(result, first);
  return result;
}

/// Positions from the largest value to the smallest; ties keep their order.
inline std::vector<Index> LargestFirst(std::span<const double> values) {
  std::vector<Index> order = Iota(std::ssize(values));
  std::ranges::sort(order, {},
                    [&](Index i) { return std::pair(std::fmin(-values[i], kInfinity), i); });
  return order;
}

inline Vector Take(std::span<const double> values, std::span<const Index> positions) {
  Vector result(positions.size());
  std::ranges::transform(positions, result.begin(), [&](Index i) { return values[i]; });
  return result;
}

inline double Quantile(Vector values, double level) {
  const auto at = values.begin() + static_cast<Index>(level * (std::ssize(values) - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// As shares of the largest, in single precision: the same whatever constant multiplies them all.
inline Vector RelativeWeights(std::span<const double> weights) {
  const double largest = std::ranges::max(weights);
  Vector shares(weights.size());
  std::ranges::transform(weights, shares.begin(), [&](double weight) {
    return std::max(static_cast<float>(weight / largest), 1e-30F);
  });
  return shares;
}

template <class T>
void Softmax(std::span<T> values) {
  const T largest = std::ranges::max(values);
  T total = 0;
  // The floor keeps denormal numbers, which are slow, out of the gradients.
  for (T& value : values) total += value = std::exp(std::max(value - largest, T{-50}));
  for (T& value : values) value /= total;
}

}  // namespace rbfnet
