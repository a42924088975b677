// Seeded draws. The distributions of <random> differ between standard
// libraries, so these use only its engine.
#pragma once

#include <cstdint>
#include <numbers>
#include <random>

#include "core/numeric.h"

namespace rbfnet {

class Random {
 public:
  /// Streams of one seed are independent of each other.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : engine_(seed * 0x9E3779B97F4A7C15U + stream) {}

  double Uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  Index Below(Index limit) { return static_cast<Index>(Uniform() * limit); }

  double Normal() {
    const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
    return radius * std::cos(2 * std::numbers::pi * Uniform());
  }

  /// A position, with chances in proportion to the non-negative `weights`.
  Index Weighted(std::span<const double> weights) {
    double remaining = Uniform() * Sum(weights);
    Index last = 0;
    for (Index i = 0; i < std::ssize(weights) && remaining >= 0; ++i) {
      if (weights[i] > 0) last = i;
      remaining -= weights[i];
    }
    return last;
  }

  /// Many such positions, for one pass over the weights.
  std::vector<Index> Weighted(std::span<const double> weights, Index count) {
    if (count == 1) return {Weighted(weights)};
    Vector cumulative(weights.size());
    std::partial_sum(weights.begin(), weights.end(), cumulative.begin());
    std::vector<Index> positions(count);
    for (Index& position : positions)
      position =
          std::ranges::lower_bound(cumulative, Uniform() * cumulative.back()) - cumulative.begin();
    return positions;
  }

  template <class T>
  void Shuffle(std::vector<T>& values) {
    for (Index i = std::ssize(values); i > 1; --i) std::swap(values[i - 1], values[Below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rbfnet
