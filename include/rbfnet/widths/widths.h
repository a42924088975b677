// The second phase of a classic network: how wide each unit is.
#pragma once

#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// For each centre, the mean distance to the `neighbors` nearest others
/// (Moody and Darken 1989). Copies of a centre are not its neighbours, so no
/// distance is zero; a centre that has none gets `lone`.
[[nodiscard]] Vector NearestDistances(const Context& context, MatrixView centers, Index neighbors,
                                      double lone = 1);

/// Widths that are the same for every input of a unit.
[[nodiscard]] Matrix RoundWidths(std::span<const double> widths, Index inputs);

/// The root mean square distance of the points from their mean; one if they coincide.
[[nodiscard]] double Spread(MatrixView points);

/// One width for all of `units`, whose own widths are ignored, by leave-one-out
/// error on the first rows of `sample`. The search uses at most `max_units` of them.
[[nodiscard]] double SharedWidth(const Context& context, const Units& units, const Sample& sample,
                                 const SolveOptions& options, Index max_units);

}  // namespace rbfnet
