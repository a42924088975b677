#include "growth/sample.h"

#include "core/machine.h"
#include "core/moments.h"
#include "growth/trainer.h"

namespace rbfnet {
namespace {

constexpr double kMostValues = 16e6;
constexpr double kBytesPerValue = 100;
constexpr Index kFewestRows = 1000;

// Even with no time left, growth solves its baselines once on each fold and then assembles a model.
// So it times one such solve, and returns how many rows, over all the folds, leave time for more.
double RowsWithinTimeLimit(const Training& training, const Sample& few, bool classes,
                           const FitOptions& options) {
  constexpr double kSolvesPerFold = 12;
  const double seconds = training.context.SecondsLeft();
  if (std::isinf(seconds)) return kInfinity;
  const Context::TimeLimit none(training.context, 0);
  const Recipe recipe = RichestBaseline(RecipesFor(few, classes, options));
  const double start = Now();
  Trainer(training, few, recipe, options.seed, 0).Begin(options.basis);
  return few.rows() * seconds / (kSolvesPerFold * (Now() - start));
}

void Reweigh(Sample& rows, std::span<const double> class_factors, double power) {
  for (Index i = 0; !class_factors.empty() && i < rows.rows(); ++i)
    rows.weights[i] *= std::pow(class_factors[ArgMax(rows.targets.Row(i))], power);
}

}  // namespace

GrowthSample GrowthSample::Of(const Training& training, const TrainingRows& source,
                              const FitOptions& options) {
  const Context& context = training.context;
  const bool classes = source.outputs().classifies();
  const Sample few = WithUnitWeights(source.Head(kFewestRows / 2));
  const double width = few.inputs.cols() + few.targets.cols();
  const double in_memory = std::min(kMostValues, context.memory() / (2 * kBytesPerValue)) / width;
  const double in_time = RowsWithinTimeLimit(training, few, classes, options);
  const Index count = std::min(
      source.rows(), static_cast<Index>(std::fmax(kFewestRows, std::min(in_memory, in_time))));
  context.RequireMemory(kBytesPerValue * width * (count + kFewestRows), "growing on this table",
                        "keep fewer columns, or use centers='kmeans'");

  GrowthSample sample{.rows = source.Head(count), .class_factors = source.encoding().class_factors};
  Reweigh(sample.rows, sample.class_factors, -1);
  sample.rows = WithUnitWeights(std::move(sample.rows));
  const std::vector<Moments> moments = ColumnMoments(sample.rows.inputs, sample.rows.weights);
  for (Index k = 0; k < std::ssize(moments); ++k) {
    const bool code = source.input_map().inputs()[k].role == InputMap::Input::Role::kCode;
    if (code || moments[k].deviation == 0) sample.constant_inputs.push_back(k);
    if (moments[k].deviation == 0) Fill(sample.rows.inputs.Cols(k, 1), 0);
  }
  const bool hurried = in_time < 5.0 * count;
  sample.folds = hurried ? Folds::Of(sample.rows, classes, 1) : Folds::Of(sample.rows, classes);
  return sample;
}

Network GrowthSample::Tilted(const Network& network, double power) const {
  if (class_factors.empty()) return network;
  Weights weights = network.weights();
  for (Index o = 0; o < network.outputs(); ++o)
    weights.intercept[o] += class_factors[o] > 0 ? power * std::log(class_factors[o]) : 0;
  return {network.units(), std::move(weights), network.spikes()};
}

void GrowthSample::WeighClasses() {
  Reweigh(rows, class_factors, 1);
  Reweigh(folds.held, class_factors, 1);
  for (Sample& seen : folds.training) Reweigh(seen, class_factors, 1);
}

Network GrowthSample::IgnoringConstants(const Network& network) const {
  Units units = network.units();
  Weights weights = network.weights();
  for (const Index k : constant_inputs) {
    units.widths.Ignore(k);
    for (Matrix* slopes : {&weights.slopes, &weights.linear}) {
      for (Index n = k; n < slopes->cols(); n += network.inputs()) Fill(slopes->Cols(n, 1), 0);
    }
  }
  return {std::move(units), std::move(weights)};
}

}  // namespace rbfnet
