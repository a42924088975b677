// What a fit tried, what it chose, and how well that did on rows that it had not seen.
// Errors are RMSE in the target's units, or the share of rows in the wrong class.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// A network at one size, as it grew.
struct Stage {
  Index units = 0;
  double training_error = 0;
  double validation_error = 0;  ///< NaN if nothing was held out.
};

/// One recipe of growth, at its best stage.
struct Candidate {
  std::string name;
  Index units = 0;
  double validation_error = 0;  ///< These rows also chose the stage, so it may be a little low.
  double seconds = 0;
  double share = 0;  ///< Of the final model.
};

struct Summary {
  Index rows = 0;  ///< Copies of a row count once, unless the rows were too many to hold.
  double alpha = 0;
  double validation_error = 0;
  double baseline_error = 0;  ///< Of a constant guess, on the same rows.
  std::string method = {};    ///< What was chosen, in words.
  std::vector<Stage> history = {};
  std::map<std::string, std::string> options = {};  ///< As asked for.
  std::vector<Candidate> candidates = {};

  bool weighted = false;  ///< Whether the rows came with weights that differ.
  bool grouped = false;
  bool in_time = false;  ///< Whether later rows validated earlier ones.
};

}  // namespace rbfnet
