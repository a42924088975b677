// The pinball loss (Koenker and Bassett 1978). Absolute error is that of the median.
#include "core/numeric.h"
#include "loss/elementwise.h"

namespace rbfnet {
namespace {

class Pinball final : public ElementwiseLoss {
 public:
  using ElementwiseLoss::ElementwiseLoss;

  // Its corner is rounded evenly to both sides, which moves the quantile only to second order.
  Term At(double output, double target) const override {
    constexpr double kRounding = 0.15;  // In deviations of the noise.
    constexpr double kGain = 2.5;       // One over the peak of the normal density.
    const double level = choice_.kind == LossKind::kAbsolute ? 0.5 : choice_.quantile;
    const double width = kRounding * choice_.noise;
    const double error = output - target;
    const double side = std::clamp(error / width, -1.0, 1.0);
    const double size = side * error + width * (1 - Square(side)) / 2;  // |error|, rounded.
    const double gain = kGain * choice_.noise;
    return {gain * (size + (1 - 2 * level) * error), gain * (side / 2 + 0.5 - level)};
  }

  double StandIn(double target) const override {
    return std::clamp(target, -kTameTarget, kTameTarget);
  }
};

}  // namespace

std::unique_ptr<const Loss> MakeQuantile(const LossChoice& choice) {
  return std::make_unique<Pinball>(choice);
}

}  // namespace rbfnet
