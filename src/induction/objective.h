// The cost of a set of rules, and a quadratic model of it.
//
//   y(x) = sum_j w_j prod_c degree_jc(x)
//   cost = -log likelihood + priors on the weights and the widths + a price for each clause
//
// All are in nats. The price stops the search where more clauses would only fit noise.
#pragma once

#include "induction/features.h"
#include "optimize/training.h"

namespace rbfnet {

/// The curvature is summed in float32, so its diagonal is raised by this share to keep it definite.
inline constexpr double kRounding = 1e-5;

struct DraftRule {
  std::vector<Clause> clauses;
  Vector weights = {};              ///< For each output.
  std::vector<Index> outputs = {};  ///< Those that it may move. Its other weights are zero.
};

/// The first has no clauses: it is the starting value.
using Draft = std::vector<DraftRule>;

/// Near a draft, the outputs are linear in some terms. Each rule has one for its firing, and then
/// some for each clause that can move: the firing's derivatives by a shift of the clause's logit,
/// by the log of its slope, and by the logit's slope along each feature that it tilts toward. Last
/// come the firings of any candidates.
struct Expansion {
  Draft draft;
  std::vector<Index> first_terms;  ///< Of each rule, and then of the candidates.
  double cost = 0;
  Matrix gram = {};   ///< The likelihood's curvature between terms, for any one output.
  Matrix pulls = {};  ///< Its downhill slope along each term, with a row for each output.

  Floats rows = {};    ///< The root of each row's curvature, and then each output's pull over that.
  double stretch = 1;  ///< From the squares of those to nats.

  Index rules() const { return std::ssize(draft) - 1; }
  Index terms() const { return first_terms.back(); }
};

/// What rules are expected to be like.
struct RulePrior {
  double weight = 0;           ///< The deviation of a weight, in those of the target.
  double slope = 0;            ///< The usual slope of a clause's logit, over its feature's spread.
  double slope_precision = 0;  ///< Of the log of that.
  double overhang = 0;         ///< How far beyond the data a threshold may lie, in logits.
};

/// Borrows the training and the rows. One thread uses it at a time.
class Objective {
 public:
  static constexpr double kClausePrice = 2.2;  ///< And that of a tilt.

  Objective(const Training& training, const InputMap& map, const Sample& rows,
            std::span<const int> trends, RulePrior prior);

  const Context& context() const { return training_.context; }
  const Features& features() const { return features_; }
  const RulePrior& prior() const { return prior_; }
  Index rows() const { return rows_.rows(); }

  /// The outputs that rules move. Of two classes, the first keeps a logit of zero.
  const std::vector<Index>& outputs() const { return outputs_; }

  Draft StartingValue() const;
  Expansion Expand(Draft draft, std::span<const DraftRule> candidates = {}) const;

  /// Makes rules of the candidates at these `positions`, with no new pass over the rows. Their
  /// weights are zero, so their clauses' terms do not yet matter, and are left at zero.
  Expansion Admitted(Expansion at, const Draft& rules, std::span<const Index> positions) const;

  /// Writes the product of the clauses' degrees on the rows from `first` on. `degrees` is for work.
  void Fire(std::span<const Clause> clauses, Index first, View<float> firing,
            View<float> degrees) const;

  Index TermsOf(const Clause& clause) const {
    return features_.Of(clause).movable() ? 2 + std::ssize(clause.tilts) : 0;
  }

  double weight_precision() const;
  double SlopeExcess(const Clause& clause) const;  ///< Its log slope less the prior's mean.
  static double Price(std::span<const Clause> clauses);

  /// The sign that the trends allow to a rule's weights: 0 for either, and none for neither.
  std::optional<int> SignOf(std::span<const Clause> clauses) const;

 private:
  class Block;

  void Append(DraftRule rule, Expansion& expansion) const;

  Training training_;
  const Sample& rows_;
  Features features_;
  RulePrior prior_;
  std::vector<Index> outputs_;
  double independence_;  // The share of the rows that count as separate evidence.
  mutable std::vector<Floats>
      rooms_;  // For the terms of each task. Making them anew costs a tenth.
};

}  // namespace rbfnet
