// What a draft must keep to, and the network that it becomes.
#pragma once

#include "induction/search.h"
#include "rbfnet/training/options.h"

namespace rbfnet {

/// Borrows the map and the outputs.
class RuleSet {
 public:
  /// @throws InvalidOption if the trends do not suit the columns or the task.
  RuleSet(const InputMap& map, const Outputs& outputs, const FitOptions& options);

  const std::vector<int>& trends() const { return trends_; }
  RuleLimits limits() const { return limits_; }
  bool readable() const { return readable_; }

  Objective ObjectiveOn(const Training& training, const Sample& rows) const;

  /// The most important rule comes first. With no rules, there is one unit that does nothing. For a
  /// reader, every number is rounded to the digits that are shown, so that the text is the model.
  /// `class_factors`, unless empty, multiply the odds.
  [[nodiscard]] Network NetworkOf(const Objective& objective, Draft draft,
                                  std::span<const double> class_factors = {}) const;

  /// The way back. It leaves out any linear term and spikes.
  [[nodiscard]] Draft DraftOf(const Objective& objective, const Network& network) const;

 private:
  void RoundWeights(Draft& draft) const;

  const InputMap& map_;
  const Outputs& outputs_;
  bool readable_;
  std::vector<int> trends_;
  RuleLimits limits_;
};

}  // namespace rbfnet
