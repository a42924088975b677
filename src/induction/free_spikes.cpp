#include "induction/free_spikes.h"

#include "growth/spikes.h"

namespace rbfnet {
namespace {

// The free inputs, and what the network leaves of the targets.
void KeepResiduals(const Context& context, const InputMap& map, std::span<const int> trends,
                   const Network& network, Sample& rows) {
  AddScaled(-1, network.Predict(context, rows.inputs).flat(), rows.targets.flat());
  for (Index k = 0; k < map.width(); ++k) {
    if (trends[map.inputs()[k].column] != 0) Fill(rows.inputs.Cols(k, 1), 0);
  }
}

Network WithSpikesOf(const Network& rules, const Network& rough) {
  Weights weights = rules.weights();
  AddScaled(1, rough.weights().intercept, weights.intercept);
  if (weights.linear.empty())
    weights.linear = Matrix(rough.weights().linear.rows(), rough.inputs());
  AddScaled(1, rough.weights().linear.flat(), weights.linear.flat());
  return {rules.units(), std::move(weights), rough.spikes()};
}

}  // namespace

std::optional<Candidate> AddFreeSpikes(const Training& training, const GrowthSample& sample,
                                       const InputMap& map, const Outputs& outputs,
                                       std::span<const int> trends, std::uint64_t seed,
                                       CrossFit& fit) {
  GrowthSample residuals{sample.rows, sample.folds};
  KeepResiduals(training.context, map, trends, fit.network, residuals.rows);
  KeepResiduals(training.context, map, trends, fit.network, residuals.folds.held);
  FitOptions options;
  options.seed = seed;
  const std::optional<SpikePlan> plan = SpikePlan::For(training, residuals, map, options);
  if (!plan) return {};

  const Index count = fit.network.outputs();
  const Network nothing(Units::Gated({{}}, map.width()), {Matrix(1, count), {}, {}, Vector(count)});
  CrossFit rough{nothing, fit.twins};
  for (CrossFit::Twin& twin : rough.twins) twin.network = nothing;
  const std::optional<Candidate> tried =
      AddSpikes(training, residuals, *plan, outputs, options, rough);
  fit.network = WithSpikesOf(fit.network, rough.network);
  for (std::size_t n = 0; n < fit.twins.size(); ++n)
    fit.twins[n].network = WithSpikesOf(fit.twins[n].network, rough.twins[n].network);
  return tried;
}

}  // namespace rbfnet
