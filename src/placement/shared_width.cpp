#include "placement/shared_width.h"

#include <map>
#include <numbers>

#include "rbfnet/widths/widths.h"
#include "validation/ridge_by_folds.h"

namespace rbfnet {
namespace {

using PartErrors = std::array<double, WidthSearch::kParts>;

constexpr double kClearlyLess = 0.998;

double Spacing(const Context& context, MatrixView centers, double lone) {
  return Quantile(NearestDistances(context, centers, 1, lone), 0.5);
}

PartErrors HeldOutErrors(const Context& context, Units units, double width, const Sample& sample,
                         const SolveOptions& options) {
  units.widths = Geometry::Uniform(units.count(), units.inputs(), width);
  PartErrors errors{};
  if (!sample.groups.empty()) {
    errors.fill(RidgeByFolds::Of(context, units, sample, options).error);
    return errors;
  }
  const SolveResult solved = SolveOutputWeights(context, units, SampleRows(sample), options);
  if (options.alpha == 0.0 && units.count() >= sample.rows()) {
    // An interpolant is wanted, so a width too great to reach every row is ruled out.
    errors.fill(1e16 * SquaredLoss().Mean(context, Network(units, solved.weights), sample) *
                Sum(sample.weights) / errors.size());
  }
  const Vector losses = SquaredLoss().OfRows(solved.held_out, sample);
  for (std::size_t i = 0; i < losses.size(); ++i) errors[i % errors.size()] += losses[i];
  return errors;
}

// Walks downhill on a ladder: two rungs at a time, then one. Returns the best rung.
int Descend(const Context& context, int best, const std::function<bool(int)>& sensible,
            const std::function<PartErrors(int)>& errors_at, std::map<int, PartErrors>& errors) {
  for (int stride = 2; stride > 0 && !context.OutOfTime(0.7);) {
    std::vector<int> rungs;
    for (const int rung : {best - stride, best + stride, best}) {
      if ((rung == best || sensible(rung)) && errors.try_emplace(rung).second)
        rungs.push_back(rung);
    }
    context.ParallelFor(std::ssize(rungs),
                        [&](Index i) { errors.at(rungs[i]) = errors_at(rungs[i]); });
    const int from = best;
    for (const int rung : rungs) {
      if (Sum(errors[rung]) < kClearlyLess * Sum(errors[best])) best = rung;
    }
    if (best == from || stride == 1) --stride;
  }
  return best;
}

}  // namespace

WidthSearch WidthSearch::Of(const Context& context, const Units& units, const Sample& sample,
                            const SolveOptions& options, Index max_units) {
  Units tried = units;
  tried.centers = Matrix(units.centers.Rows(0, std::min(max_units, units.count())));
  const Sample head = sample.Head(std::max(kHeldOutRows, 2 * tried.count()));
  const double spread = Spread(head.inputs);
  const double spacing = Spacing(context, tried.centers, spread);
  const auto width_at = [&](int rung) { return spacing * std::pow(std::numbers::sqrt2, rung); };
  constexpr int kFirstRung = 2;
  std::map<int, PartErrors> errors;
  const int best = Descend(
      context, kFirstRung,
      [&](int rung) { return rung >= -6 && width_at(rung) <= 16 * std::max(spread, spacing); },
      [&](int rung) {
        return HeldOutErrors(context, tried, width_at(rung), head, {options.terms, options.alpha});
      },
      errors);

  // A width near the spacing was held up by the gaps between the units tried, which the rest fill.
  const double filling =
      tried.count() < units.count() ? Spacing(context, units.centers, spread) / spacing : 1;
  const auto final_width = [&](int rung) {
    return width_at(rung) * (rung <= kFirstRung ? filling : 1);
  };
  WidthSearch search{final_width(best)};
  for (Index part = 0; part < kParts; ++part) {
    const auto without = [&](int rung) { return Sum(errors[rung]) - errors[rung][part]; };
    int choice = best;
    for (const auto& [rung, of_parts] : errors) {
      if (without(rung) < kClearlyLess * without(choice)) choice = rung;
    }
    search.without_part[part] = final_width(choice);
  }
  return search;
}

double SharedWidth(const Context& context, const Units& units, const Sample& sample,
                   const SolveOptions& options, Index max_units) {
  return WidthSearch::Of(context, units, sample, options, max_units).width;
}

}  // namespace rbfnet
