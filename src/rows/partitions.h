// A fit on rows that can only be surveyed and summed, whether in a file or on other machines.
#pragma once

#include "rows/survey.h"
#include "rows/training_rows.h"
#include "solvers/sums.h"

namespace rbfnet {

struct Partitions {
  std::function<Survey(const SurveyPlan&)> survey;
  std::function<Sums(const Encoding&, const Pass&)> sum;

  /// Works through batches on this machine. The context is borrowed.
  static Partitions Of(const Context& context, const Batches& batches);
};

}  // namespace rbfnet
