// A Gaussian network is a Sugeno fuzzy system (Jang and Sun 1993): a rule for
// each unit, a Gaussian membership for each input, and the product as AND.
#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet {

/// In the user's units, over the encoded inputs. Where a column has a warp, its centre, width and
/// slope are for the warped value.
struct Rule {
  std::optional<Index> unit;  ///< None for the rule that always fires in a plain network.
  double coverage = 0;        ///< Its mean activation on the training rows.
  Vector centers = {};
  Vector widths = {};     ///< Infinite for an input that the rule ignores.
  Vector constants = {};  ///< The THEN-part of each output.
  Matrix slopes = {};     ///< Outputs by inputs, or empty.

  /// Its memberships are exp(-|x - centre| / width), and it is added even if the others are
  /// averaged.
  bool spike = false;
};

/// The outputs are the sum of the THEN-parts, each times its rule's firing
/// strength; divided, if normalized, by the sum of those. Largest coverage first,
/// and spikes last.
/// @throws InvalidData for a basis that does not factor by input.
[[nodiscard]] std::vector<Rule> RulesOf(const Model& model);

/// The same for any basis, though only a Gaussian's unit reads as a rule.
[[nodiscard]] std::vector<Rule> PartsOf(const Model& model);

/// Such as "IF age is about 28 (± 9) AND plan is basic THEN strength = 41.2". It
/// rounds, and leaves out what barely matters within the training ranges.
[[nodiscard]] std::vector<std::string> RuleTexts(const Model& model, std::span<const Rule> rules);

/// The rules, one on each line, after a sentence on how they combine. Of over a hundred, it gives
/// the main ones and counts the rest.
[[nodiscard]] std::string RulesText(const Model& model);

}  // namespace rbfnet
