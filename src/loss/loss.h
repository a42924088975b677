// What training minimises. A new loss is one class in a file of its own, and a line in MakeLoss.
//
// A row's residuals are the loss's derivatives by the network's outputs. For a regression they
// are those of half the loss, so that they are the familiar "prediction minus target".
#pragma once

#include <cmath>

#include "core/names.h"
#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"
#include "rbfnet/table/outputs.h"

namespace rbfnet {

/// A scaled target beyond this is an outlier, and a log beyond that would soon overflow a float.
inline constexpr double kTameTarget = 4;
inline constexpr double kLargestLog = 20;

inline constexpr Names<LossKind, 7> kLossNames{
    {"squared", "huber", "absolute", "quantile", "poisson", "gamma", "cross_entropy"}};

class Loss {
 public:
  struct OfRow {
    double value = 0;
    double curvature = 0;  ///< One number for all the outputs, at least the Hessian's largest.
  };

  /// The negative log likelihood of some rows, and the factor from a residual to its derivative.
  struct Likelihood {
    double value = 0;
    double slope = 0;
  };

  virtual ~Loss() = default;

  virtual LossChoice choice() const = 0;
  virtual Link link() const { return Link::kIdentity; }
  bool of_classes() const { return link() == Link::kSoftmax; }

  /// Whether one solve by least squares finds the best weights for given units.
  bool quadratic() const { return choice().kind == LossKind::kSquared; }
  virtual double usual_curvature() const { return 1; }

  /// For the searches that can only do least squares: an output that would suit the target.
  virtual double StandIn(double target) const { return target; }
  [[nodiscard]] Sample StandIns(Sample rows) const;

  /// The ridge of such a search, over the one that suits this loss.
  virtual double ridge_ratio() const { return 1; }

  /// Replaces a row's outputs by its residuals.
  virtual OfRow Evaluate(std::span<double> outputs, std::span<const double> targets) const = 0;

  /// The same in SIMD for a minibatch. The rows of `outputs` are padded; `spare` is as large.
  virtual void ToResiduals(View<float> outputs, View<const float> targets,
                           View<float> spare) const = 0;

  /// From the summed loss of this many rows. Unless overridden, the noise has the size that fits
  /// best.
  virtual Likelihood LikelihoodOf(double total, Index rows) const {
    return {rows * std::log(total) / 2, rows / total};
  }

  /// Replaces outputs by residuals, and returns each row's loss times its weight.
  Vector ToResiduals(MutableView outputs, const Sample& rows) const;

  /// The same losses for judging a network. Where outliers are expected, each counts only so much,
  /// or they would drown every gain on the other rows.
  Vector OfRows(Matrix outputs, const Sample& rows) const;

  /// The weighted mean over the rows.
  double Mean(const Context& context, const Network& network, const Sample& rows) const;
};

const Loss& SquaredLoss();

/// Of the softmax of the outputs, which are then logits.
const Loss& CrossEntropy();

std::unique_ptr<const Loss> MakeLoss(const LossChoice& choice);

/// The loss that a network with these outputs was trained under.
inline LossChoice LossBehind(const Outputs& outputs) {
  return outputs.link == Link::kSoftmax ? LossChoice{LossKind::kCrossEntropy} : outputs.loss;
}

}  // namespace rbfnet
