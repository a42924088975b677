#include "training/projection.h"

#include "core/fail.h"
#include "linalg/minimize.h"
#include "solvers/design.h"

namespace rbfnet {

Projected Project(const Job& job, const Sample& rows, const Units& start, const WeightPrior& prior,
                  const ProjectionOptions& options) {
  constexpr double kMinGain = 1;  // In log evidence.
  Evidence evidence(job, rows, start, options.terms, options.tied);
  Vector point = evidence.Start(prior);
  Vector gradient(point.size());
  double& log_alpha = point[0];
  for (int attempt = 0; attempt < 20; ++attempt, log_alpha = std::max(log_alpha, -20.0) + 5) {
    const Vector best =
        linalg::Minimize(std::ref(evidence), point, job.OutOfTime() ? 0 : options.steps, kMinGain,
                         [&] { return job.OutOfTime(); });
    const double cost = evidence(best, gradient);
    if (!std::isfinite(cost))
      continue;  // New units can make the last ridge too faint to solve with.
    if (job.classes) evidence.SolveLogits();
    return {evidence.ToNetwork(), evidence.prior(), evidence.alpha(), cost};
  }
  Fail("the output weights cannot be solved; check for extreme inputs or widths");
}

Network SolveLogits(const Context& context, const RowSource& rows, const Units& units, Terms terms,
                    double alpha) {
  constexpr Index kMaxValues = 20'000'000;
  const Index features = Design::SizeOf(units.count(), units.inputs(), terms);
  RequireRoomToSolve(context, features);
  const Job job{
      .context = context, .classes = true, .intercept = terms.intercept, .hold_widths = true};
  const WeightPrior prior{std::log(kLogitScale * std::max(alpha, 1e-9)), Vector(units.inputs())};
  return Project(job, rows.Head(std::max(kHeldOutRows, kMaxValues / features)), units, prior,
                 {terms, false, 0})
      .network;
}

}  // namespace rbfnet
