#include "rbfnet/training/fit.h"

#include "training/assemble.h"
#include "training/classic.h"
#include "training/growth.h"
#include "training/projection.h"

namespace rbfnet {
namespace {

// Solves a grown network's weights again where the options ask for something else: a given
// ridge or solver, or cross-entropy for units that had to be placed the classic way.
void SolveAsAsked(const Job& job, const TrainingRows& rows, const FitOptions& options,
                  Trained& trained) {
  const Units units = trained.network.units();
  const Terms terms = Terms::Of(trained.network.weights(), options.fit_intercept);
  if (job.classes && (options.alpha || trained.link != Link::kSoftmax)) {
    trained.alpha = options.alpha.value_or(trained.alpha / kLogitScale);
    trained.network = SolveLogits(job.context, rows, units, terms, trained.alpha);
    trained.link = Link::kSoftmax;
  } else if (!job.classes && GrowsFreely(options) &&
             (options.alpha || options.solver != Solver::kAuto)) {
    SolveResult solved =
        SolveOutputWeights(job.context, units, rows, {terms, options.alpha, options.solver});
    trained.network = Network(units, std::move(solved.weights));
    trained.alpha = solved.alpha;
  }
}

}  // namespace

FitResult Fit(const Table& inputs, const Table& targets, const FitOptions& options,
              std::span<const double> weights, const Context& context) {
  const double start = Now();
  CheckOptions(options);
  const bool supervised = !targets.columns.empty();
  const bool grows = GrowsFreely(options) && supervised;
  FitOptions encoding = options;
  encoding.scale = options.scale ||
                   grows;  // Growth learns every width, so the scale is only its starting point.
  const TrainingRows rows = TrainingRows::Prepare(context, inputs, targets, weights, encoding);
  const Job job{context, rows.outputs().classifies(), options.fit_intercept, false,
                start + options.max_time.value_or(kInfinity)};
  Trained trained = grows ? Grow(job, rows, options) : FitClassic(job, rows, options);
  if (options.Places(Placement::kGrow) && supervised) SolveAsAsked(job, rows, options, trained);

  std::map<std::string, std::string> asked;
  for (OptionInfo& option : DescribeOptions(options)) asked[option.name] = std::move(option.value);
  return {Assemble(context, rows.encoder(), rows.outputs(), rows, trained, std::move(asked),
                   options.seed),
          Now() - start};
}

FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options,
              std::span<const double> weights, const Context& context) {
  options.task = options.task.value_or(Task::kRegression);
  return Fit(Table::Borrow(inputs), Table::Borrow(targets, "y"), options, weights, context);
}

}  // namespace rbfnet
