// All that is known of each radial function, outside the SIMD code that evaluates it.
#pragma once

#include "core/names.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet {

struct BasisFacts {
  std::string_view name;

  /// For the exporters: an expression that is both C and Python, in the squared distance `s`. One
  /// that decays exponentially is divided by its decay at `nearest`, so that it cannot underflow.
  std::string_view formula;

  int derivatives = 0;    ///< How many of its derivatives are continuous at its centre, up to four.
  int scaling_power = 0;  ///< Of r, if scaling r only scales phi; zero if it has its own scale.
  int least_degree = -1;  ///< Of a polynomial tail that makes interpolation definite.
  double cutoff = 0;      ///< The squared distance past which phi is under 1e-17; zero if far off.
};

/// In the order of Basis.
inline constexpr auto kBasisFacts = std::to_array<BasisFacts>({
    {.name = "gaussian", .formula = "exp((nearest - s) / 2)", .derivatives = 4, .cutoff = 78.3},
    {"matern1_2", "exp(sqrt(nearest) - sqrt(s))", 0},
    {"matern3_2", "(1 + sqrt(3 * s)) * exp(sqrt(3 * nearest) - sqrt(3 * s))", 2},
    {"matern5_2", "(1 + sqrt(5 * s) + 5 * s / 3) * exp(sqrt(5 * nearest) - sqrt(5 * s))", 4},
    {"inverse_multiquadric", "1 / sqrt(1 + s)", 4},
    {"inverse_quadratic", "1 / (1 + s)", 4},
    {.name = "wendland",
     .formula = "pow(fmax(1 - sqrt(s), 0), 4) * (4 * sqrt(s) + 1)",
     .derivatives = 2,
     .cutoff = 1},
    {.name = "multiquadric", .formula = "-sqrt(1 + s)", .derivatives = 4, .least_degree = 0},
    {"linear", "-sqrt(s)", 0, 1, 0},
    {"thin_plate_spline", "s * log(fmax(s, tiny)) / 2", 1, 2, 1},
    {"cubic", "s * sqrt(s)", 2, 3, 1},
    {"quintic", "-s * s * sqrt(s)", 4, 5, 2},
});

constexpr const BasisFacts& FactsOf(Basis basis) { return kBasisFacts[static_cast<int>(basis)]; }
constexpr int ScalingPower(Basis basis) { return FactsOf(basis).scaling_power; }
constexpr int MinimumDegree(Basis basis) { return FactsOf(basis).least_degree; }

inline constexpr auto kBasisNames = [] {
  Names<Basis, kBasisFacts.size()> names{};
  std::ranges::transform(kBasisFacts, names.names.begin(), &BasisFacts::name);
  return names;
}();

}  // namespace rbfnet
