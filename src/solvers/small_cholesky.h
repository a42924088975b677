// Cholesky's method for matrices of a few hundred rows, on our own products. At that size LAPACK
// spends most of its time on copying and on triangles, and takes three times as long.
#pragma once

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// Takes the upper triangle of -A, with padded rows, and leaves there the U for which A = U'U.
/// Starting from -A makes every step an addition. False if A is not positive definite.
[[nodiscard]] bool FactorNegated(MutableView matrix);

/// The last `count` columns of the inverse of that U, padded.
[[nodiscard]] Matrix LastColumnsOfInverse(MatrixView upper, Index count);

}  // namespace rbfnet
