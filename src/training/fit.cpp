#include "rbfnet/training/fit.h"

#include "core/machine.h"
#include "core/moments.h"
#include "rbfnet/model/score.h"
#include "training/classic.h"

namespace rbfnet {
namespace {

Summary Summarize(const TrainingRows& rows, const Trained& trained, const Outputs& outputs, const FitOptions& options) {
  Summary summary{rows.rows(), trained.alpha, kNaN, kNaN, trained.method, trained.history};
  for (OptionInfo& option : DescribeOptions(options)) summary.options[option.name] = std::move(option.value);
  if (trained.held_out.empty() || rows.rows() == 1) return summary;

  const Sample& held = trained.held_rows;
  Matrix constant(held.rows(), held.targets.cols());
  const std::vector<Moments> moments = ColumnMoments(held.targets, held.weights);
  for (Index o = 0; o < constant.cols(); ++o) Fill(constant.Cols(o, 1), moments[o].mean);
  summary.validation_error = ErrorInUserUnits(outputs, trained.held_out, held);
  summary.baseline_error = ErrorInUserUnits(outputs, constant, held);
  return summary;
}

}  // namespace

FitResult Fit(const Table& inputs, const Table& targets, const FitOptions& options, std::span<const double> weights, const Context& context) {
  const double start = Now();
  CheckOptions(options);
  const TrainingRows rows = TrainingRows::Prepare(context, inputs, targets, weights, options);
  const Trained trained = FitClassic(context, rows, options);
  Outputs outputs = rows.outputs();
  outputs.link = trained.link;
  return {Model(rows.encoder(), trained.network, outputs, Summarize(rows, trained, outputs, options)), Now() - start};
}

FitResult Fit(MatrixView inputs, MatrixView targets, FitOptions options, std::span<const double> weights, const Context& context) {
  options.task = options.task.value_or(Task::kRegression);
  return Fit(Table::Borrow(inputs), Table::Borrow(targets, "y"), options, weights, context);
}

}  // namespace rbfnet
