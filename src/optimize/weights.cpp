#include "optimize/weights.h"

#include "core/format.h"
#include "core/machine.h"
#include "optimize/projection.h"

namespace rbfnet {
namespace {

SummedSolution SolveUnderLoss(const Training& training, const Units& units, const Population& rows,
                              Terms terms, double alpha) {
  constexpr double kMaxValues = 2e7;
  const Context& context = training.context;
  const Index features = Design::SizeOf(units.count(), units.inputs(), terms);
  RequireRoomToSolve(context, features);
  const auto values = static_cast<Index>(std::min(kMaxValues, context.memory() / 100));
  const Sample head = WithUnitWeights(rows.sample.Head(std::max(kHeldOutRows, values / features)));
  const double unit_alpha = std::max(alpha / rows.MeanWeight(), 1e-9);
  const WeightPrior prior{std::log(training.loss.ridge_ratio() * unit_alpha),
                          Vector(units.inputs())};
  const Training held_still{context, training.loss, terms.intercept, true};
  Network network = Project(held_still, head, units, prior, {terms, false, 0}).network;
  if (head.rows() < rows.rows && !context.OutOfTime())
    network = StepWeights(held_still, network, rows);
  return {{network.weights(), alpha, {}}, {}};
}

}  // namespace

Index RowsInTime(const Context& context, const Pass& pass, const Population& rows, double grace) {
  constexpr Index kTimedRows = 384;
  if (std::isinf(context.SecondsLeft()) || rows.rows <= 2 * kHeldOutRows) return rows.rows;
  const double start = Now();
  const Index timed =
      Accumulate(context, pass, HeadRows(rows.sample, std::min(kTimedRows, rows.sample.rows())))
          .rows;
  const double affordable = timed * context.SecondsLeft(grace) / (Now() - start);
  if (affordable >= rows.rows) return rows.rows;
  return std::min(rows.sample.rows(), static_cast<Index>(std::fmax(affordable, 2 * kHeldOutRows)));
}

SummedSolution SolveWeights(const Training& training, const Units& units, const Population& rows,
                            const SolveOptions& options) {
  if (!training.loss.quadratic())
    return SolveUnderLoss(training, units, rows, options.terms, options.alpha.value_or(0));
  const Context& context = training.context;
  const Pass pass{units, options.terms};
  Pass timed = pass;
  if (options.alpha == 0.0) timed.form = Sums::Form::kFactor;
  const Index count = RowsInTime(context, timed, rows, 1.3);
  if (count == rows.rows) return Solve(context, pass, rows, options.alpha, options.solver);

  context.Note(
      Format("max_time left time to solve the weights on {} of the {} rows", count, rows.rows));
  const double share = static_cast<double>(count) / rows.rows;
  SummedSolution solved =
      Solve(context, pass, Population::Of(HeadRows(rows.sample, count)),
            options.alpha.transform([&](double alpha) { return share * alpha; }), options.solver);
  solved.alpha = options.alpha.value_or(solved.alpha / share);
  solved.sums.Reweigh(1 / share);
  return solved;
}

double RidgeUnderLoss(const Training& training, const Units& units, const Population& rows,
                      const SolveOptions& options) {
  constexpr Index kMostRows = 20'000;
  const Sample head = training.loss.StandIns(rows.sample.Head(kMostRows));
  return SolveWeights(training.With(SquaredLoss()), units, Population::Of(SampleRows(head)),
                      options)
             .alpha /
         training.loss.ridge_ratio();
}

Network StepWeights(const Training& training, const Network& network, const Population& rows) {
  const Anchor anchor{network, training.loss.choice()};
  const Pass pass{network.units(), Terms::Of(network.weights(), training.intercept), anchor};
  const double damping = kLogitDamping * rows.MeanWeight();
  return anchor.Moved(Solve(training.context, pass, rows, damping, Solver::kAuto).weights);
}

}  // namespace rbfnet
