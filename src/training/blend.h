// Combining candidates. A weighted sum of plain networks is a network, and
// averaging the folds' networks removes much of what each one got wrong by chance.
#pragma once

#include "training/job.h"

namespace rbfnet {

struct Blend {
  Vector factors;  ///< One for each candidate.
  Matrix held_out;
  double loss = 0;  ///< The mean, on the rows that chose the factors.
};

/// Non-negative factors for the candidates' held-out outputs. They add up to
/// one; for logits their sum is also the temperature that calibrates them.
Blend BlendOutputs(const Job& job, std::span<const MatrixView> candidates, const Sample& held);

/// The mean loss of one candidate at its best temperature.
double CalibratedLoss(const Job& job, MatrixView outputs, const Sample& held);

/// The fewest of a plain network's units, reweighted, that stay within
/// `tolerance` of mean loss from it, on the rows and between them. Nothing if
/// that takes more than `max_units`.
std::optional<Network> Compress(const Job& job, const Network& network, const Sample& rows,
                                double tolerance, Index max_units, std::uint64_t seed);

}  // namespace rbfnet
