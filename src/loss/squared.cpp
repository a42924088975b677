#include "core/numeric.h"
#include "loss/loss.h"

namespace rbfnet {
namespace {

class Squared final : public Loss {
 public:
  std::string_view name() const override { return "squared"; }
  Link link() const override { return Link::kIdentity; }
  bool quadratic() const override { return true; }
  double usual_curvature() const override { return 1; }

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

  // Gaussian noise, of the variance that fits best.
  Likelihood LikelihoodOf(double total, Index rows) const override {
    return {rows * std::log(total) / 2, rows / total};
  }
};

}  // namespace

const Loss& SquaredLoss() {
  static const Squared loss;
  return loss;
}

}  // namespace rbfnet
