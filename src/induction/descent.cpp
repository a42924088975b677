#include "induction/descent.h"

#include <ranges>

#include "linalg/dense.h"

namespace rbfnet {
namespace {

// The quadratic model holds only so far, in a logit and in the log of a slope.
constexpr double kLongestShift = 3;
constexpr double kLongestScaling = 1;
constexpr double kLongestChangeOfWeight = 10;

// It holds back the shift of a clause whose rule has next to no weight.
constexpr double kShiftPrecision = 1;

// The normal equations of one step. Each unknown moves the outputs by one term times a direction.
class Step {
 public:
  Step(const Objective& objective, const Expansion& at, Moving moving)
      : objective_(objective), at_(at), moving_(moving) {
    for (const auto& [rule, first] : std::views::zip(at.draft, at.first_terms)) {
      const double precision = rule.clauses.empty() ? 1e-3 : objective.weight_precision();
      for (const Index o : rule.outputs) {
        Vector direction(rule.weights.size());
        direction[o] = 1;
        AddUnknown(first, direction, precision, rule.clauses.empty() ? 0 : rule.weights[o]);
      }
      Index term = first;
      for (const Clause& clause : rule.clauses) {
        if (!Moves(clause)) continue;
        AddUnknown(++term, rule.weights, kShiftPrecision, 0);
        AddUnknown(++term, rule.weights, objective.prior().slope_precision,
                   objective.SlopeExcess(clause));
        for (std::size_t n = 0; n < clause.tilts.size(); ++n)
          AddUnknown(++term, rule.weights, kShiftPrecision, 0);
      }
    }
  }

  // The draft stays as it is if the equations cannot be solved.
  Draft Take(double damping) const {
    const Index size = std::ssize(terms_);
    Matrix matrix(size, size);
    linalg::AddGram(directions_, matrix);
    for (Index a = 0; a < size; ++a) {
      for (Index b = 0; b <= a; ++b) matrix(a, b) *= at_.gram(terms_[a], terms_[b]);
      // The outputs are linear in the weights, so those need damping only when steps keep failing.
      const double own = IsWeight(a) ? Square(damping) / 10 : damping;
      matrix(a, a) = matrix(a, a) * (1 + own + kRounding) + precisions_[a] * (1 + damping);
    }
    Matrix changes(AsRow(pulls_));
    if (!linalg::Cholesky(objective_.context(), matrix)) return at_.draft;
    linalg::SolveCholesky(matrix, changes);
    double longest = kLongestChangeOfWeight;
    for (Index a = 0; a < size; ++a)
      longest = std::max(longest, IsWeight(a) ? std::abs(changes(0, a)) : 0);
    Scale(changes.flat(), kLongestChangeOfWeight / longest);
    return Moved(changes.data());
  }

 private:
  bool IsWeight(Index unknown) const {
    return std::ranges::binary_search(at_.first_terms, terms_[unknown]);
  }

  bool Moves(const Clause& clause) const {
    return moving_ == Moving::kAll && objective_.features().Of(clause).movable();
  }

  // `excess` is how far it lies from its prior's mean.
  void AddUnknown(Index term, std::span<const double> direction, double precision, double excess) {
    terms_.push_back(term);
    directions_.Append(AsRow(direction));
    precisions_.push_back(precision);
    pulls_.push_back(-precision * excess);
    for (Index o = 0; o < at_.pulls.rows(); ++o) pulls_.back() += direction[o] * at_.pulls(o, term);
  }

  // `change` goes on past the clause's own. `sign` is the one that its rule's weights are to have.
  void Move(Clause& clause, int sign, const double*& change) const {
    const double shift = std::clamp(*change++, -kLongestShift, kLongestShift);
    const double scaling = std::clamp(*change++, -kLongestScaling, kLongestScaling);
    const double slope = clause.cut().slope * std::exp(scaling);
    double center = clause.cut().center - shift / slope;
    for (Clause::Tilt& tilt : clause.tilts) {
      const Feature& other = objective_.features().Of(tilt);
      double factor = tilt.factor +
                      std::clamp(*change++, -kLongestShift, kLongestShift) / (slope * other.spread);
      if (sign * slope * factor * other.trend < 0) factor = 0;
      center += (factor - tilt.factor) * other.origin;
      tilt.factor = factor;
    }
    const Feature& feature = objective_.features().Of(clause);
    const double overhang =
        clause.tilts.empty() ? objective_.prior().overhang / std::abs(slope) : kInfinity;
    clause.SetCut({std::clamp(center, feature.low - overhang, feature.high + overhang), slope});
  }

  Draft Moved(const double* change) const {
    Draft draft = at_.draft;
    for (auto& [clauses, weights, outputs] : draft) {
      for (const Index o : outputs) weights[o] += *change++;
      int sign = objective_.SignOf(clauses).value_or(0);
      if (sign == 0) sign = Sum(weights) < 0 ? -1 : 1;
      for (Clause& clause : clauses) {
        if (Moves(clause)) Move(clause, sign, change);
      }
      if (objective_.SignOf(clauses) != 0)
        std::ranges::replace_if(weights, [&](double weight) { return sign * weight < 0; }, 0);
    }
    return draft;
  }

  const Objective& objective_;
  const Expansion& at_;
  Moving moving_;
  std::vector<Index> terms_;
  Matrix directions_;
  Vector precisions_;
  Vector pulls_;
};

}  // namespace

Expansion Descend(const Objective& objective, Expansion from, int steps, Moving moving) {
  constexpr double kLeastGain = 0.1;
  double damping = 0.08;
  for (int retries = 3; steps > 0;) {
    objective.context().Poll();
    Expansion next = objective.Expand(Step(objective, from, moving).Take(damping));
    const double gain = from.cost - next.cost;
    if (gain > 0) from = std::move(next);
    if (std::abs(gain) < kLeastGain || objective.context().OutOfTime(1.2)) break;
    if (gain > 0 || retries-- <= 0) --steps;
    damping *= gain > 0 ? 0.3 : 10;
  }
  return from;
}

}  // namespace rbfnet
