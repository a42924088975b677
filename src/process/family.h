// The covariances that the search tries, and the prior over them.
//
// A simulator's answer is mostly a smooth function of a few inputs, with finer detail that is much
// smaller. So the main term has a narrower, lower copy, as a Matern kernel has in its mixture of
// Gaussians. A rich form adds a term with rates of its own, for a part that depends on other
// inputs, and a curve along each input alone.
#pragma once

#include "process/conditioned.h"

namespace rbfnet {

struct Form {
  Basis basis = Basis::kGaussian;
  bool rich = false;
  bool noisy = false;
};

/// Where a search ended.
struct Optimum {
  Form form;
  Vector point;  ///< The logarithms of the form's numbers, with each input's range as its unit.
  double cost = kInfinity;  ///< Of the evidence and the prior.
};

class Family {
 public:
  /// The runs set its scales. `noise` is the variance of every output, if it is known.
  Family(const Runs& runs, Basis basis, std::optional<double> noise);

  const Trend& trend() const { return trend_; }

  /// The middle of the prior, with the logarithms of the main rates moved by `sharper`.
  Optimum Start(Form form, double sharper) const;

  /// The same, but with the main rates and the noise of another optimum.
  Optimum Start(Form form, const Optimum& from) const;

  Covariance At(const Optimum& optimum) const;
  Vector Amplitudes(const Conditioned& process, const Covariance& covariance) const;

  /// The cost of `optimum` on these runs, whose trend has these `features`, and its gradient.
  double Cost(const Context& context, const Runs& runs, MatrixView features, const Optimum& optimum,
              std::span<double> gradient) const;

  /// Descends until five steps gain under `min_gain`.
  Optimum Search(const Context& context, const Runs& runs, Optimum start, int steps,
                 double min_gain) const;

 private:
  Family(const Runs& runs, std::pair<Units, std::vector<Trend::Curve>> trend,
         std::optional<double> noise);

  Trend trend_;
  std::vector<Trend::Curve> curves_;
  Vector unit_rates_;  // One over the square of each input's range.
  std::optional<double> noise_;
};

}  // namespace rbfnet
