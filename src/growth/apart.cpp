#include "growth/apart.h"

#include "core/format.h"
#include "growth/growth.h"
#include "network/surgery.h"

namespace rbfnet {
namespace {

// A network of one output, as output `o` of several.
Network Widened(const Network& network, Index o, Index outputs) {
  const Weights& own = network.weights();
  Weights weights{Matrix(network.units().count(), outputs),
                  {},
                  Matrix(outputs, network.inputs()),
                  Vector(outputs)};
  Copy(own.constants, weights.constants.Cols(o, 1));
  if (!own.linear.empty()) Copy(own.linear, weights.linear.Rows(o, 1));
  weights.intercept[o] = own.intercept[0];
  return {network.units(), std::move(weights)};
}

}  // namespace

bool CanGrowApart(const FitOptions& options, Index outputs) {
  return outputs > 1 && GrowsFreely(options) && options.normalize != true &&
         options.consequent != Consequent::kLinear &&
         options.unit_count.value_or(outputs) >= outputs;
}

Trained GrowApart(const Context& context, const TrainingRows& rows, const FitOptions& options) {
  const Index outputs = std::ssize(rows.outputs().names);
  FitOptions plain = options;
  plain.normalize = false;
  plain.consequent = Consequent::kConstant;
  plain.unit_count = options.unit_count.transform([&](Index units) { return units / outputs; });
  std::erase(plain.recipes, kSpikesRecipe);

  std::vector<Trained> each;
  std::vector<Network> networks;
  std::vector<std::string> methods;
  Summary summary;
  for (Index o = 0; o < outputs; ++o) {
    const Context::Part part(context, 1.0 * o / outputs, (o + 1.0) / outputs);
    const Context::TimeLimit limit(context, context.SecondsLeft() / (outputs - o));
    const TrainingRows own = rows.WithTarget(o);
    const Trained& trained = each.emplace_back(Grow(context, own, Population::Of(own), plain));
    networks.push_back(Widened(trained.fit.network(), o, outputs));
    methods.push_back(Format("{} was {}", rows.outputs().names[o], trained.summary.method));
    for (Candidate candidate : trained.summary.candidates) {
      candidate.share /= outputs;
      summary.candidates.push_back(std::move(candidate));
    }
  }
  summary.method = Join(methods, "; ");
  summary.alpha = options.alpha.value_or(0);

  const Network sum = SumNetworks(networks, Vector(outputs, 1));
  HeldOut all;
  for (Index o = 0; o < outputs; ++o) {
    const auto& [held, predicted] = each[o].fit.held_out();
    if (held.rows() == 0) return {Validate(sum, {}), each[0].link, std::move(summary)};
    HeldOut own{held, sum.Predict(context, held.inputs)};
    own.rows.targets = Matrix(held.rows(), outputs, kNaN);
    Copy(held.targets, own.rows.targets.Cols(o, 1));
    Copy(predicted, own.outputs.Cols(o, 1));
    all.rows.Append(own.rows);
    all.outputs.Append(own.outputs);
  }
  return {Validate(sum, std::move(all)), each[0].link, std::move(summary)};
}

}  // namespace rbfnet
