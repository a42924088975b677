#include "validation/validated.h"

#include <utility>

namespace rbfnet {
namespace {

// Twins may use this much of a time limit. Past it, one of them has to do.
constexpr double kTwinsGrace = 1.6;

}  // namespace

void CrossFit::AddTwins(const Context& context, std::span<const HeldPart> parts,
                        const std::function<Network(HeldPart)>& make) {
  const Context::TimeLimit limit(context, context.SecondsLeft(kTwinsGrace));
  std::vector<std::optional<Network>> made(parts.size());
  context.ParallelFor(std::ssize(parts), [&](Index n) {
    if (n == 0 || !context.OutOfTime()) made[n] = make(parts[n]);
  });
  for (std::size_t n = 0; n < parts.size(); ++n) {
    if (const std::optional<Network>& twin = made[n]) twins.push_back({parts[n], *twin});
  }
}

void CrossFit::Apply(const Context& context, const Folds& folds, const Population& rows,
                     const Step& step) {
  network = step(network, rows);
  std::map<Index, Network> before;
  std::vector<HeldPart> parts;
  for (const auto& [part, twin] : std::exchange(twins, {})) {
    before.emplace(part.first, twin);
    parts.push_back(part);
  }
  AddTwins(context, parts, [&](HeldPart part) {
    return step(before.at(part.first), Population::Of(SampleRows(folds.training[part.fold])));
  });
}

Validated Validate(Network network, HeldOut left_out) {
  return {std::move(network), std::move(left_out)};
}

Validated Validate(const Context& context, const CrossFit& fit, const Folds& folds) {
  HeldOut held_out;
  for (const auto& [part, twin] : fit.twins) {
    held_out.rows.Append(folds.held.Take(Iota(part.count, part.first)));
    held_out.outputs.Append(twin.Predict(context, folds.InputsOf(part)));
  }
  return Validate(fit.network, std::move(held_out));
}

}  // namespace rbfnet
