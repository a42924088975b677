// The deviance of counts, whose variance is in proportion to their mean. An output is the log of
// that.
#include "core/numeric.h"
#include "loss/elementwise.h"

namespace rbfnet {
namespace {

class Poisson final : public ElementwiseLoss {
 public:
  using ElementwiseLoss::ElementwiseLoss;

  Link link() const override { return Link::kLog; }

  Term At(double output, double target) const override {
    output = std::min(output, kLargestLog);
    const double mean = std::exp(output);
    const double surprise = target > 0 ? target * (std::log(target) - output) : 0;
    return {2 * (surprise + mean - target), mean - target, mean};
  }

  double StandIn(double target) const override {
    constexpr double kCushion = 0.3;  // For counts of zero.
    return std::log((target + kCushion) / (1 + kCushion));
  }
};

}  // namespace

std::unique_ptr<const Loss> MakePoisson(const LossChoice& choice) {
  return std::make_unique<Poisson>(choice);
}

}  // namespace rbfnet
