#include "core/numeric.h"
#include "kernels/kernels.h"
#include "loss/elementwise.h"

namespace rbfnet {
namespace {

class SoftmaxCrossEntropy final : public Loss {
 public:
  LossChoice choice() const override { return {LossKind::kCrossEntropy}; }
  Link link() const override { return Link::kSoftmax; }
  double ridge_ratio() const override { return 8; }  // Logits are larger than probabilities.
  double usual_curvature() const override { return 0.25; }

  // The Hessian's trace serves all the classes. It is exact for two, and cautious for more.
  OfRow Evaluate(std::span<double> outputs, std::span<const double> targets) const override {
    Softmax(outputs);
    const OfRow row{-std::log(Dot(outputs, targets)), 1 - Dot(outputs, outputs)};
    AddScaled(-1, targets, outputs);
    return row;
  }

  // Softmax is the normalized Gaussian of minus twice the logits, for which there is a kernel.
  void ToResiduals(View<float> outputs, View<const float> targets,
                   View<float> spare) const override {
    for (Index i = 0; i < outputs.rows(); ++i) {
      for (float& logit : outputs.Row(i)) logit *= -2;
      std::ranges::fill(outputs.Row(i).subspan(targets.cols()), 1e30F);
    }
    kernels::Best<float>().activate_rows(Basis::kGaussian, true, outputs, spare);
    SquaredLoss().ToResiduals(outputs, targets, spare);
  }

  Likelihood LikelihoodOf(double total, Index /*rows*/) const override { return {total, 1}; }
};

}  // namespace

std::unique_ptr<const Loss> MakeCrossEntropy(const LossChoice& /*choice*/) {
  return std::make_unique<SoftmaxCrossEntropy>();
}

const Loss& CrossEntropy() {
  static const SoftmaxCrossEntropy loss;
  return loss;
}

}  // namespace rbfnet
