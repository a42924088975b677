// A fit on rows that can only be surveyed and summed, whether in a file or on other machines.
#pragma once

#include "solvers/sums.h"
#include "training/survey.h"
#include "training/training_rows.h"

namespace rbfnet {

struct Partitions {
  std::function<Survey(const SurveyPlan&)> survey;
  std::function<Sums(const Encoding&, const Pass&)> sum;

  /// Works through batches on this machine. The context is borrowed.
  static Partitions Of(const Context& context, const Batches& batches);
};

FitResult FitPartitions(const Context& context, const Partitions& partitions,
                        const FitOptions& options);

}  // namespace rbfnet
