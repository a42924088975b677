// The output layer as a linear model: its features, and its weights as their coefficients.
#pragma once

#include "network/hidden_layer.h"
#include "rbfnet/solvers/output_weights.h"

namespace rbfnet {

/// Features, in order: h; h times each input, if there are slopes; the inputs,
/// if there is a linear term. The intercept is not among them.
class Design {
 public:
  Design(const Units& units, Terms terms) : hidden_(units), terms_(terms) {}

  static Index SizeOf(Index units, Index inputs, Terms terms) {
    return units * (terms.slopes ? 1 + inputs : 1) + (terms.linear ? inputs : 0);
  }
  Index size() const { return SizeOf(hidden_.count(), hidden_.inputs(), terms_); }

  /// Writes a row for each feature, and a padded column for each point.
  void Evaluate(const Context& context, MatrixView points, MutableView features) const;

  /// The same with a row for each point.
  [[nodiscard]] Matrix Rows(const Context& context, MatrixView points) const;

  /// The features that belong to the chosen units, in the order of their own design.
  [[nodiscard]] std::vector<Index> FeaturesOf(std::span<const Index> chosen) const;

  /// Roughly the operations for one row.
  Index cost() const { return hidden_.cost() + 2 * size(); }

  /// `coefficients` has a row for each output.
  [[nodiscard]] Weights Unpack(MatrixView coefficients, Vector intercept) const;

 private:
  HiddenLayer hidden_;
  Terms terms_;
};

}  // namespace rbfnet
