// A network, with predictions for rows that had no say in it.
//
// A fit has several steps after its first network: compressing, solving again, simplifying. Each
// changes the error. So a CrossFit carries twins of the network, one for each part of the held
// rows, made without that part; every step is applied to them all; and only Validate, at the very
// end, turns them into an error. A Validated cannot be changed.
#pragma once

#include "rbfnet/network/network.h"
#include "rbfnet/table/outputs.h"
#include "rbfnet/validation/summary.h"
#include "solvers/sums.h"
#include "validation/folds.h"

namespace rbfnet {

struct Posterior;

struct CrossFit {
  struct Twin {
    HeldPart part;
    Network network;
  };

  /// Makes a network from another, given the rows that it may learn from.
  using Step = std::function<Network(const Network&, const Population& rows)>;

  /// Adds a twin for each part, as `make` gives it. With no time left, a part goes without.
  void AddTwins(const Context& context, std::span<const HeldPart> parts,
                const std::function<Network(HeldPart)>& make);

  /// Applies a step to the network on all the `rows`, and to each twin on its fold's.
  void Apply(const Context& context, const Folds& folds, const Population& rows, const Step& step);

  Network network;
  std::vector<Twin> twins = {};
};

/// Rows, and outputs for them from weights that did not see them.
struct HeldOut {
  Sample rows = {};
  Matrix outputs = {};
};

class Validated {
 public:
  const Network& network() const { return network_; }
  const HeldOut& held_out() const { return held_out_; }  ///< No rows, if there were too few.

 private:
  Validated(Network network, HeldOut held_out)
      : network_(std::move(network)), held_out_(std::move(held_out)) {}
  friend Validated Validate(Network network, HeldOut left_out);

  Network network_;
  HeldOut held_out_;
};

/// For a solve by least squares, whose predictions with a row left out have a closed form. The
/// rows must be independent, and their targets must have had no part in choosing the units. It also
/// joins fits that were each validated.
Validated Validate(Network network, HeldOut left_out);

/// For anything else.
Validated Validate(const Context& context, const CrossFit& fit, const Folds& folds);

/// What every way of training gives, on encoded inputs and scaled targets.
struct Trained {
  Validated fit;
  Link link = Link::kIdentity;
  Summary summary = {};  ///< As far as the trainer knows it: alpha, method, history and candidates.
  Sums sums = {};        ///< Empty unless the weights are their solution.
  std::shared_ptr<const Posterior> posterior = {};  ///< Of a Gaussian process on the same rows.
};

}  // namespace rbfnet
