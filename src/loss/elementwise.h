// A loss that treats each output of a regression alone.
#pragma once

#include "loss/loss.h"

namespace rbfnet {

/// Each is scaled so that near its best it resembles squared error, and the recipes' penalties keep
/// their meaning.
class ElementwiseLoss : public Loss {
 public:
  struct Term {
    double value = 0;
    double residual = 0;  ///< Half the derivative of the value.
    double curvature = 1;
  };

  explicit ElementwiseLoss(const LossChoice& choice) : choice_(choice) {}

  virtual Term At(double output, double target) const = 0;

  LossChoice choice() const override { return choice_; }
  OfRow Evaluate(std::span<double> outputs, std::span<const double> targets) const override;
  void ToResiduals(View<float> outputs, View<const float> targets,
                   View<float> spare) const override;

 protected:
  LossChoice choice_;
};

using LossMaker = std::unique_ptr<const Loss>(const LossChoice&);
LossMaker MakeSquared, MakeHuber, MakeQuantile, MakePoisson, MakeGamma, MakeCrossEntropy;

}  // namespace rbfnet
