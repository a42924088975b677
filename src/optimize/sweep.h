// Inverts a small positive definite matrix in place, by the sweep operator (Goodnight 1979):
//
//   | K    |      | -inverse(K)                       |
//   | Y' 0 |  ->  |  Y' inverse(K)   -Y' inverse(K) Y |
//
// At a few hundred rows LAPACK spends most of its time outside its kernels. This is nearly all
// products of thin panels, which need no packing.
#pragma once

#include <optional>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// Sweeps the first `count` rows of the lower triangle, whose rows are padded, and returns the log
/// determinant of K. Returns nothing if K is too nearly singular for T.
template <class T>
std::optional<double> Sweep(View<T> lower, Index count);

/// lower += factor panel' panel. Both have padded rows.
template <class T>
void AddLowerGram(View<const T> panel, double factor, View<T> lower);

}  // namespace rbfnet
