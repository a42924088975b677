#include <map>
#include <numbers>

#include "core/numeric.h"
#include "rbfnet/widths/widths.h"

namespace rbfnet {
namespace {

double Spacing(const Context& context, MatrixView centers, double lone) {
  return Quantile(NearestDistances(context, centers, 1, lone), 0.5);
}

double WeightedSquareError(const Sample& sample, MatrixView predictions) {
  double error = 0;
  for (Index i = 0; i < predictions.rows(); ++i)
    error += sample.weights[i] * SquaredDistance(predictions.Row(i), sample.targets.Row(i));
  return error;
}

double HeldOutError(const Context& context, Units units, double width, const Sample& sample,
                    const SolveOptions& options) {
  units.widths = Matrix(units.count(), units.inputs(), width);
  const SolveResult solved = SolveOutputWeights(context, units, SampleRows(sample), options);
  double error = WeightedSquareError(sample, solved.held_out);
  if (options.alpha == 0.0 && units.count() >= sample.rows()) {
    // An interpolant is wanted, so a width too great to reach every row is ruled out.
    const Matrix fitted = Network(units, solved.weights).Predict(context, sample.inputs);
    error += 1e16 * WeightedSquareError(sample, fitted);
  }
  return error;
}

}  // namespace

double SharedWidth(const Context& context, const Units& units, const Sample& sample,
                   const SolveOptions& options, Index max_units) {
  Units tried = units;
  tried.centers = Matrix(units.centers.Rows(0, std::min(max_units, units.count())));
  const Sample head = sample.Head(std::max(kHeldOutRows, 2 * tried.count()));
  const double spread = Spread(head.inputs);
  const double spacing = Spacing(context, tried.centers, spread);
  const SolveOptions direct{options.terms, options.alpha};

  // Walks downhill on a ladder of widths spacing * sqrt(2)^rung: two rungs at a time, then one.
  const auto width_at = [&](int rung) { return spacing * std::pow(std::numbers::sqrt2, rung); };
  std::map<int, double> errors;
  int best = 2;
  for (int stride = 2; stride > 0;) {
    std::vector<int> rungs;
    for (const int rung : {best - stride, best + stride, best}) {
      const bool sensible =
          rung == best || (rung >= -6 && width_at(rung) <= 16 * std::max(spread, spacing));
      if (sensible && errors.try_emplace(rung).second) rungs.push_back(rung);
    }
    context.ParallelFor(std::ssize(rungs), [&](Index i) {
      errors.at(rungs[i]) = HeldOutError(context, tried, width_at(rungs[i]), head, direct);
    });
    const int from = best;
    for (const int rung : rungs) {
      if (errors[rung] < 0.998 * errors[best]) best = rung;
    }
    if (best == from || stride == 1) --stride;
  }
  // A width near the spacing was held up by the gaps between the units tried, which the rest fill.
  const bool held_up = tried.count() < units.count() && best <= 2;
  return width_at(best) * (held_up ? Spacing(context, units.centers, spread) / spacing : 1);
}

}  // namespace rbfnet
