// Moves the centres and widths of any placement by gradient.
#pragma once

#include "optimize/training.h"
#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// Works on the square error, at any scale of the inputs. Returns `start` unless moving helped on
/// some of the rows that it set aside.
Units Refine(const Training& training, const Sample& rows, const Units& start,
             const SolveOptions& solve, std::uint64_t seed);

}  // namespace rbfnet
