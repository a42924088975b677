// A Gaussian network is a Sugeno fuzzy system (Jang and Sun 1993): a rule for
// each unit, a Gaussian membership for each input, and the product as AND.
#pragma once

#include "rbfnet/model/model.h"
#include "rbfnet/network/clause.h"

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

  std::vector<Clause> clauses = {};  ///< Of a rule that is made of gates. Its widths are infinite.
  std::vector<Gate> gates = {};      ///< The same, over the encoded inputs.
  Index number = 0;  ///< By which texts name it. Before rules of clauses, the starting value is 0.
};

/// What a rule asks of one column.
struct Condition {
  std::string column;
  std::string text;
};

/// A rule in words, and its THEN-part as they state it: about an origin, with slopes that hold
/// there.
struct Reading {
  std::string text = {};
  std::vector<Condition> conditions = {};
  Vector origin = {};  ///< For each encoded input.
  Vector values = {};  ///< Of each output, at the origin.
  Matrix slopes = {};  ///< Outputs by inputs, or empty.
};

/// The outputs are the sum of the THEN-parts, each times its rule's firing
/// strength; divided, if normalized, by the sum of those. Largest coverage first,
/// and spikes last; but rules of clauses come most important first.
/// @throws InvalidData for a basis that does not factor by input.
[[nodiscard]] std::vector<Rule> RulesOf(const Model& model);

/// The same for any basis, though only a Gaussian's unit reads as a rule.
[[nodiscard]] std::vector<Rule> PartsOf(const Model& model);

/// Such as "IF age is about 28 (± 9) AND plan is basic THEN strength = 41.2". It
/// rounds, and leaves out what barely matters within the training ranges. A model that was fitted
/// with `max_conditions` is rounded already, so its texts are exact and leave nothing out.
[[nodiscard]] std::vector<Reading> ReadRules(const Model& model, std::span<const Rule> rules);

/// The rules, one on each line, after a sentence on how they combine. Of over a hundred, it gives
/// the main ones and counts the rest.
[[nodiscard]] std::string RulesText(const Model& model);

}  // namespace rbfnet
