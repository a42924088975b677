#include "solvers/probe.h"

namespace rbfnet {

Probe Probe::Of(const Context& context, const Pass& pass, Sample rows, bool complete) {
  Sample linear = pass.Linearize(context, std::move(rows));
  return {Design(pass.units, pass.terms).Rows(context, linear.inputs), std::move(linear.targets),
          std::move(linear.weights), complete};
}

Matrix Probe::LeaveOneOut(MatrixView fitted, std::span<const double> leverages) const {
  Matrix held_out = targets;
  for (Index i = 0; i < held_out.rows(); ++i) {
    const double slack = std::max(1 - weights[i] * leverages[i], 1e-13);
    for (Index o = 0; o < held_out.cols(); ++o)
      held_out(i, o) -= (targets(i, o) - fitted(i, o)) / slack;
  }
  return held_out;
}

}  // namespace rbfnet
