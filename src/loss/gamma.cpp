// The deviance of amounts whose deviation is in proportion to their mean. An output is the log of
// that.
#include "core/numeric.h"
#include "loss/elementwise.h"

namespace rbfnet {
namespace {

class Gamma final : public ElementwiseLoss {
 public:
  using ElementwiseLoss::ElementwiseLoss;

  Link link() const override { return Link::kLog; }

  // The curvature is its expected value, as in Fisher's scoring.
  Term At(double output, double target) const override {
    const double excess = std::min(std::log(target) - output, kLargestLog);
    return {2 * (std::expm1(excess) - excess), -std::expm1(excess)};
  }

  double StandIn(double target) const override { return std::log(target); }
};

}  // namespace

std::unique_ptr<const Loss> MakeGamma(const LossChoice& choice) {
  return std::make_unique<Gamma>(choice);
}

}  // namespace rbfnet
