// Moves the centres and widths of any placement by gradient.
#pragma once

#include "rbfnet/solvers/output_weights.h"
#include "training/job.h"

namespace rbfnet {

struct Refined {
  Units units;      ///< The starting ones, if moving them did not help on held-out rows.
  Sample held;      ///< Rows that the movement did not see,
  Matrix held_out;  ///< and the outputs on them.
};

/// Works on the square error, at any scale of the inputs. Nothing if the rows are too few to judge
/// by.
std::optional<Refined> Refine(const Job& job, const Sample& rows, const Units& start,
                              const SolveOptions& solve, std::uint64_t seed);

}  // namespace rbfnet
