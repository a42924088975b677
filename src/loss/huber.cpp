// Squared error for small errors and absolute error for large ones (Huber 1964).
#include "core/numeric.h"
#include "loss/elementwise.h"

namespace rbfnet {
namespace {

class Huber final : public ElementwiseLoss {
 public:
  using ElementwiseLoss::ElementwiseLoss;

  Term At(double output, double target) const override {
    constexpr double kKnee = 1.345;  // In deviations of the noise: it costs normal noise 5%.
    const double error = output - target;
    const double residual = std::clamp(error, -kKnee * choice_.noise, kKnee * choice_.noise);
    return {residual * (2 * error - residual), residual};
  }

  double StandIn(double target) const override {
    return std::clamp(target, -kTameTarget, kTameTarget);
  }
};

}  // namespace

std::unique_ptr<const Loss> MakeHuber(const LossChoice& choice) {
  return std::make_unique<Huber>(choice);
}

}  // namespace rbfnet
