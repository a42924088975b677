#pragma once

#include "rbfnet/model/model.h"
#include "solvers/sums.h"

namespace rbfnet {

/// What every way of training gives, on encoded inputs and scaled targets.
struct Trained {
  Network network;
  Link link = Link::kIdentity;
  double alpha = 0;
  Sample held_rows = {};  ///< Rows with a prediction from weights that did not see them.
  Matrix held_out = {};   ///< Those predictions, before the link.
  std::string method = {};
  std::vector<Stage> history = {};
  Sums sums = {};  ///< Empty unless the weights are their solution.
};

}  // namespace rbfnet
