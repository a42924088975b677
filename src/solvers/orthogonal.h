// Orthogonal least squares (Chen, Cowan and Grant 1991): add, one at a time,
// the unit that explains most of what those before it leave.
#pragma once

#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// A pivoted Cholesky factorisation of the candidates' Gram matrix.
class OrthogonalSelection {
 public:
  /// The `ridge` penalises each weight, so a unit that covers few rows counts for less.
  OrthogonalSelection(const Context& context, const Units& candidates, const Sample& rows,
                      bool intercept, double ridge);

  /// Takes the best of the rest. False if none adds anything.
  bool Step();

  const std::vector<Index>& taken() const { return taken_; }

  /// For each output, the weighted square error that is left, with the penalty.
  std::span<const double> errors() const { return std::span(squares_).subspan(1 + count_); }

  /// Of the units taken, in that order.
  Weights Solve() const;

 private:
  void Eliminate(Index pivot);

  // Positions run over the constant, the candidates and the outputs.
  Index count_;
  Matrix gram_;
  Vector squares_;       // Of the part of each that the pivots do not span.
  Matrix correlations_;  // Of those parts with each output.
  Matrix projections_;   // Of each on the orthonormal direction of every pivot.
  std::vector<Index> pivots_;
  std::vector<Index> taken_;
};

}  // namespace rbfnet
