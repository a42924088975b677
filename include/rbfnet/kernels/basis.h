#pragma once

namespace rbfnet {

/// The radial function phi(r). Those that SciPy has keep its signs.
enum class Basis {
  kGaussian,             ///< exp(-r^2 / 2)
  kMatern12,             ///< exp(-r)
  kMatern32,             ///< (1 + t) exp(-t), with t = sqrt(3) r
  kMatern52,             ///< (1 + t + t^2 / 3) exp(-t), with t = sqrt(5) r
  kInverseMultiquadric,  ///< 1 / sqrt(1 + r^2)
  kInverseQuadratic,     ///< 1 / (1 + r^2)
  kWendland,             ///< (1 - r)^4 (4 r + 1) up to r = 1, then 0
  kMultiquadric,         ///< -sqrt(1 + r^2)
  kLinear,               ///< -r
  kThinPlateSpline,      ///< r^2 log r
  kCubic,                ///< r^3
  kQuintic,              ///< -r^5
};

/// Whether phi is positive everywhere and decays.
constexpr bool CanNormalize(Basis basis) { return basis <= Basis::kInverseQuadratic; }

}  // namespace rbfnet
