// What training minimises. A new loss is one class in a file of its own, and a line in LossNamed.
//
// A row's residuals are the loss's derivatives by the network's outputs. For squared error they
// are those of half the loss, so that they are the familiar "prediction minus target".
#pragma once

#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"
#include "rbfnet/table/outputs.h"

namespace rbfnet {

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

  virtual std::string_view name() const = 0;
  virtual Link link() const = 0;

  /// Whether one solve by least squares finds the best weights for given units.
  virtual bool quadratic() const = 0;
  virtual double usual_curvature() const = 0;

  /// Replaces a row's outputs by its residuals.
  virtual OfRow Evaluate(std::span<double> outputs, std::span<const double> targets) const = 0;

  /// The same in SIMD for a minibatch. The rows of `outputs` are padded; `spare` is as large.
  virtual void ToResiduals(View<float> outputs, View<const float> targets,
                           View<float> spare) const = 0;

  /// From the summed loss of this many rows.
  virtual Likelihood LikelihoodOf(double total, Index rows) const = 0;

  /// Replaces outputs by residuals, and returns each row's loss times its weight.
  Vector ToResiduals(MutableView outputs, const Sample& rows) const;
  Vector OfRows(Matrix outputs, const Sample& rows) const { return ToResiduals(outputs, rows); }

  /// The weighted mean over the rows.
  double Mean(const Context& context, const Network& network, const Sample& rows) const;
};

const Loss& SquaredLoss();

/// Of the softmax of the outputs, which are then logits.
const Loss& CrossEntropy();

const Loss& LossNamed(std::string_view name);

/// The loss that a network with this link was trained under.
inline const Loss& LossBehind(Link link) {
  return link == Link::kSoftmax ? CrossEntropy() : SquaredLoss();
}

}  // namespace rbfnet
