// All that least squares needs to know of the rows: accumulate, merge, finish.
#pragma once

#include "loss/loss.h"
#include "solvers/design.h"

namespace rbfnet {

/// With A = [1, features, targets] and each row scaled by the root of its weight.
struct Sums {
  enum class Form {
    kGram,    ///< `matrix` is the lower triangle of A'A: fast, but it squares the condition number.
    kFactor,  ///< `matrix` is L with L L' = A'A, from a QR factorisation of A.

    /// With z = features * direction and B = [1, features], `matrix` is z'B: a row for each output.
    kProduct,

    /// The same for z = targets - features * direction, with z'z as one more column and 1'B as
    /// one more row.
    kResidual,
  };

  Form form = Form::kGram;
  Matrix matrix;
  Index rows = 0;

  bool triangular() const { return form == Form::kGram || form == Form::kFactor; }

  void Merge(Sums other);

  /// Multiplies the weight of every row so far.
  void Reweigh(double factor);
};

/// A network whose weights are to be corrected, not replaced.
struct Anchor {
  Network network;
  LossChoice loss = {};

  /// The rows whose least squares gives the correction: the working responses and
  /// weights of a Newton step, which for squared error are just what is left to explain.
  [[nodiscard]] Sample Linearize(const Context& context, Sample rows) const;

  /// The network with the `correction` added to its weights.
  [[nodiscard]] Network Moved(const Weights& correction) const;
};

/// What one pass over the rows is to sum.
struct Pass {
  Units units;
  Terms terms = {};
  std::optional<Anchor> anchor = {};
  Sums::Form form = Sums::Form::kGram;
  Matrix direction = {};  ///< A row for each output.

  [[nodiscard]] Sample Linearize(const Context& context, Sample rows) const {
    return anchor ? anchor->Linearize(context, std::move(rows)) : rows;
  }
};

/// The order of the additions does not depend on the threads.
void Accumulate(const Context& context, const Pass& pass, const RowSource& source, Sums& total);

inline Sums Accumulate(const Context& context, const Pass& pass, const RowSource& source) {
  Sums sums;
  Accumulate(context, pass, source, sums);
  return sums;
}

/// All the rows of a fit. They may be in a file or on other machines, so only
/// a fair sample can be read; the rest can only be summed.
struct Population {
  const RowSource& sample;
  Index rows = 0;
  std::function<Sums(const Context&, const Pass&)> sum;

  /// As the sample's first rows suggest it.
  double MeanWeight() const;
  double TotalWeight() const { return rows * MeanWeight(); }

  static Population Of(const RowSource& all) {
    return {all, all.rows(), [&all](const Context& context, const Pass& pass) {
              return Accumulate(context, pass, all);
            }};
  }
};

}  // namespace rbfnet
