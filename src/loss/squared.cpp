#include "core/numeric.h"
#include "loss/elementwise.h"

namespace rbfnet {
namespace {

class Squared final : public Loss {
 public:
  LossChoice choice() const override { return {}; }

  OfRow Evaluate(std::span<double> outputs, std::span<const double> targets) const override {
    AddScaled(-1, targets, outputs);
    return {Dot(outputs, outputs), 1};
  }

  void ToResiduals(View<float> outputs, View<const float> targets,
                   View<float> /*spare*/) const override {
    for (Index i = 0; i < targets.rows(); ++i) {
      for (Index o = 0; o < targets.cols(); ++o) outputs(i, o) -= targets(i, o);
    }
  }
};

}  // namespace

std::unique_ptr<const Loss> MakeSquared(const LossChoice& /*choice*/) {
  return std::make_unique<Squared>();
}

const Loss& SquaredLoss() {
  static const Squared loss;
  return loss;
}

}  // namespace rbfnet
