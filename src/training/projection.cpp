#include "training/projection.h"

#include "core/fail.h"
#include "linalg/minimize.h"

namespace rbfnet {

Projected Project(const Job& job, const Sample& rows, const Units& start, const WeightPrior& prior, const ProjectionOptions& options) {
  const double kMinGain = Knob("mg", 1);  // In log evidence.
  Evidence evidence(job, rows, start, options.terms, options.tied);
  Vector point = evidence.Start(prior);
  Vector gradient(point.size());
  for (double& log_alpha = point[0]; log_alpha < 100; log_alpha = std::max(log_alpha, -20.0) + 5) {
    const Vector best = linalg::Minimize(std::ref(evidence), point, job.OutOfTime() ? 0 : options.steps, kMinGain, [&] { return job.OutOfTime(); });
    const double cost = evidence(best, gradient);
    if (!std::isfinite(cost)) continue;  // New units can make the last ridge too faint to solve with.
    if (job.classes) evidence.SolveLogits();
    return {evidence.ToNetwork(), evidence.prior(), evidence.alpha(), cost};
  }
  Fail("the output weights cannot be solved; check for extreme inputs or widths");
}

}  // namespace rbfnet
