#include "core/numeric.h"
#include "rbfnet/training/placement.h"
#include "solvers/orthogonal.h"

namespace rbfnet {

std::vector<Index> SelectByOls(const Context& context, const Units& candidates,
                               const Sample& sample, const SupervisedOptions& options) {
  context.RequireMemory(24.0 * Square(candidates.count()), "choosing among these candidates",
                        "use fewer units");
  OrthogonalSelection selection(context, candidates, sample, options.intercept,
                                options.relative_ridge * Sum(sample.weights));
  const double total_weight = Sum(sample.weights);
  double best_score = kInfinity;
  Index best_count = 0;
  Index count = 0;
  while (count < options.max_units && selection.Step()) {
    context.Progress("selecting", static_cast<double>(++count) / options.max_units);
    Vector errors(selection.errors().begin(), selection.errors().end());
    // Generalized cross-validation. A unit that was searched for costs about three degrees of
    // freedom.
    const double score = Sum(errors) / Square(std::max(sample.rows() - 3.0 * count, 1e-3));
    if (score < best_score) {
      best_score = score;
      best_count = count;
    }
    for (double& error : errors) error = std::sqrt(error / total_weight);
    if (options.done && options.done(count, errors)) break;
    if (options.stop_at_best && count > best_count + std::max<Index>(10, best_count / 4)) break;
  }
  std::vector<Index> taken = selection.taken();
  taken.resize(std::max<Index>(
      1, options.stop_at_best ? best_count : count));  // A constant target takes the first.
  return taken;
}

}  // namespace rbfnet
