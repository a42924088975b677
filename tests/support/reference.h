// Slow, obvious versions of the fast paths, and random inputs for them.
#pragma once

#include <gtest/gtest.h>

#include <ranges>

#include "core/random.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::testing {

inline constexpr auto kBases = [] {
  std::array<Basis, static_cast<int>(Basis::kQuintic) + 1> all{};
  for (auto [n, basis] : std::views::enumerate(all)) basis = static_cast<Basis>(n);
  return all;
}();

inline double Phi(Basis basis, double r) {
  const double t3 = std::numbers::sqrt3 * r;
  const double t5 = std::sqrt(5.0) * r;
  switch (basis) {
    case Basis::kGaussian:
      return std::exp(-r * r / 2);
    case Basis::kMatern12:
      return std::exp(-r);
    case Basis::kMatern32:
      return (1 + t3) * std::exp(-t3);
    case Basis::kMatern52:
      return (1 + t5 + t5 * t5 / 3) * std::exp(-t5);
    case Basis::kInverseMultiquadric:
      return 1 / std::sqrt(1 + r * r);
    case Basis::kInverseQuadratic:
      return 1 / (1 + r * r);
    case Basis::kWendland:
      return r < 1 ? std::pow(1 - r, 4) * (4 * r + 1) : 0;
    case Basis::kMultiquadric:
      return -std::sqrt(1 + r * r);
    case Basis::kLinear:
      return -r;
    case Basis::kThinPlateSpline:
      return r > 0 ? r * r * std::log(r) : 0;
    case Basis::kCubic:
      return std::pow(r, 3);
    case Basis::kQuintic:
      return -std::pow(r, 5);
  }
  return kNaN;
}

inline Matrix ReferenceActivations(const Units& units, MatrixView points) {
  Matrix h(points.rows(), units.count());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < units.count(); ++j) {
      for (Index k = 0; k < units.inputs(); ++k)
        h(i, j) += Square((points(i, k) - units.centers(j, k)) / units.widths(j, k));
    }
    // Normalization cancels a common factor, without which far rows would give 0 / 0.
    const bool shifts = units.normalize && units.basis == Basis::kGaussian;
    const double nearest = shifts ? std::ranges::min(h.Row(i)) : 0;
    for (double& value : h.Row(i)) value = Phi(units.basis, std::sqrt(value - nearest));
    if (units.normalize) Scale(h.Row(i), 1 / Sum(h.Row(i)));
  }
  return h;
}

inline Matrix ReferencePredict(const Network& network, MatrixView points) {
  const Matrix h = ReferenceActivations(network.units(), points);
  const Weights& weights = network.weights();
  Matrix y(points.rows(), network.outputs());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index o = 0; o < y.cols(); ++o) {
      y(i, o) = weights.intercept[o] +
                (weights.linear.empty() ? 0 : Dot(weights.linear.Row(o), points.Row(i)));
      for (Index j = 0; j < h.cols(); ++j) {
        const double sloped =
            weights.slopes.empty()
                ? 0
                : Dot(points.Row(i), weights.slopes.Row(j).subspan(o * points.cols()));
        y(i, o) += h(i, j) * (weights.constants(j, o) + sloped);
      }
    }
  }
  return y;
}

template <class T = double>
BasicMatrix<T> RandomMatrix(Random& random, Index rows, Index cols, double low = -1,
                            double high = 1) {
  BasicMatrix<T> matrix(rows, cols);
  for (T& value : matrix.flat()) value = static_cast<T>(low + (high - low) * random.Uniform());
  return matrix;
}

inline Network RandomNetwork(Random& random, Index units, Index inputs, Index outputs, Basis basis,
                             bool normalize, Terms terms = {}) {
  const double width = std::sqrt(inputs);
  return {{RandomMatrix(random, units, inputs),
           RandomMatrix(random, units, inputs, 0.6 * width, 1.5 * width), basis, normalize},
          {RandomMatrix(random, units, outputs),
           RandomMatrix(random, terms.slopes ? units : 0, outputs * inputs),
           RandomMatrix(random, terms.linear ? outputs : 0, inputs), Vector(outputs, 0.25)}};
}

/// Smooth targets of the first two inputs, with noise and uneven weights.
inline Sample RandomSample(Random& random, Index rows, Index inputs, Index outputs,
                           double noise = 0.05) {
  Sample sample{RandomMatrix(random, rows, inputs), Matrix(rows, outputs), Vector(rows)};
  for (Index i = 0; i < rows; ++i) {
    sample.weights[i] = 0.5 + random.Uniform();
    for (Index o = 0; o < outputs; ++o) {
      sample.targets(i, o) =
          std::sin(2 * sample.inputs(i, 0) + o) * std::cos(sample.inputs(i, 1 % inputs)) +
          noise * random.Normal();
    }
  }
  return sample;
}

/// Equal to within `tolerance` times the larger of one and each expected value.
inline ::testing::AssertionResult Close(MatrixView actual, MatrixView expected, double tolerance) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols())
    return ::testing::AssertionFailure() << "the shapes differ";
  for (Index i = 0; i < actual.rows(); ++i) {
    for (Index k = 0; k < actual.cols(); ++k) {
      if (std::abs(actual(i, k) - expected(i, k)) <=
          tolerance * std::max(1.0, std::abs(expected(i, k))))
        continue;
      return ::testing::AssertionFailure()
             << "at " << i << ", " << k << ": " << actual(i, k) << " against " << expected(i, k);
    }
  }
  return ::testing::AssertionSuccess();
}

/// The derivative of `function` by `value`, by central differences.
inline double Difference(double& value, const auto& function, double step = 1e-6) {
  const double saved = value;
  value = saved + step;
  const double above = function();
  value = saved - step;
  const double below = function();
  value = saved;
  return (above - below) / (2 * step);
}

/// The message of the error that `call` throws, or nothing.
inline std::string MessageOf(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace rbfnet::testing
