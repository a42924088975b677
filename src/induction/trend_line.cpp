#include "induction/trend_line.h"

#include "growth/trainer.h"

namespace rbfnet {

Network FitTrendLine(const Training& training, const GrowthSample& sample, const Sample& rows,
                     const InputMap& map, std::span<const int> trends) {
  using enum InputMap::Input::Role;
  constexpr Index kMostRows = 20'000;
  const Sample some = rows.Head(kMostRows);
  const bool classes = training.loss.of_classes();
  const Recipe recipe =
      LinearRecipe({some.rows(), some.inputs.cols(), some.targets.cols(), classes});
  const Network fitted = Trainer(training, some, recipe, 0, 0).Begin(Basis::kGaussian).network;
  Weights weights = sample.Tilted(sample.IgnoringConstants(fitted)).weights();
  for (Index k = 0; k < map.width(); ++k) {
    const auto [role, column, level] = map.inputs()[k];
    for (Index o = 0; trends[column] != 0 && role != kEmptyFlag && o < weights.linear.rows(); ++o) {
      const int trend = classes && o == 0 ? -trends[column] : trends[column];
      if (role != kValue || trend * weights.linear(o, k) < 0) weights.linear(o, k) = 0;
    }
  }
  // Its one unit is flat, and so only part of the intercept.
  AddScaled(1, weights.constants.flat(), weights.intercept);
  Fill(weights.constants, 0);
  return {Units::Gated({{}}, map.width()), std::move(weights)};
}

}  // namespace rbfnet
