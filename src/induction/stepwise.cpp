#include "induction/stepwise.h"

#include <ranges>
#include <utility>

#include "linalg/dense.h"

namespace rbfnet {
namespace {

// A clause's terms describe only small moves, so they are held back by this share of their
// curvature.
constexpr double kRestraint = 0.12;

// A candidate's gain will grow by about this factor once its own clauses move.
constexpr double kGainOfTraining = 1.5;

// The inverse of the curvature among the draft's terms.
Matrix Covariance(const Objective& objective, const Expansion& at) {
  Matrix curvature(at.gram.Rows(0, at.terms()).Cols(0, at.terms()));
  for (double raised = kRounding;; raised *= 100) {
    for (const auto& [j, rule] : std::views::enumerate(at.draft)) {
      const Index first = at.first_terms[j];
      curvature(first, first) =
          curvature(first, first) * (1 + raised) + objective.weight_precision();
      for (Index t = first + 1; t < at.first_terms[j + 1]; ++t)
        curvature(t, t) = curvature(t, t) * (1 + kRestraint + raised) +
                          1 / (Dot(rule.weights, rule.weights) + 1e-6);
    }
    Matrix factor = curvature;
    if (linalg::Cholesky(objective.context(), factor) || raised > 1)
      return linalg::InverseFromCholesky(std::move(factor));
  }
}

// The candidates, less what the draft's terms can already do.
struct Remainders {
  Remainders(const Objective& objective, const Expansion& at, const Matrix& covariance) {
    const Index terms = at.terms();
    const Index count = at.gram.rows() - terms;
    const MatrixView overlaps = at.gram.Rows(terms, count).Cols(0, terms);
    mimics = linalg::Product(overlaps, covariance);
    gram = Matrix(at.gram.Rows(terms, count).Cols(terms, count));
    for (Index c = 0; c < count; ++c)
      gram(c, c) = gram(c, c) * (1 + kRounding) + objective.weight_precision();
    linalg::AddProduct(mimics, linalg::Transpose(overlaps), gram, -1);
    pulls = Transposed(at.pulls.Cols(terms, count));
    Matrix own(at.pulls.Cols(0, terms));
    for (const auto& [rule, term] :
         std::views::zip(at.draft, at.first_terms) | std::views::drop(1)) {
      for (const Index o : rule.outputs)
        own(o, term) -= objective.weight_precision() * rule.weights[o];
    }
    linalg::AddProduct(mimics, linalg::Transpose(own), pulls, -1);
  }

  Matrix mimics;  // For each, the sum of those terms that comes nearest to it.
  Matrix gram;
  Matrix pulls;  // A row for each.
};

// A step of Gaussian elimination, which takes term `t` out of a symmetric matrix and its right
// sides.
void Eliminate(Index t, Matrix& matrix, Matrix& sides) {
  const Vector pivot(std::from_range, matrix.Row(t));
  const Vector side(std::from_range, sides.Row(t));
  if (!(pivot[t] > 0)) return;
  for (Index a = 0; a < matrix.rows(); ++a) {
    AddScaled(-pivot[a] / pivot[t], pivot, matrix.Row(a));
    AddScaled(-pivot[a] / pivot[t], side, sides.Row(a));
  }
}

// The cost of holding some terms at zero, from their covariance and their coefficients.
double CostOfZeroing(Matrix covariance, Matrix coefficients) {
  double cost = 0;
  for (Index t = 0; t < covariance.rows(); ++t) {
    cost += Dot(coefficients.Row(t), coefficients.Row(t)) / (2 * covariance(t, t));
    Eliminate(t, covariance, coefficients);
  }
  return cost;
}

// The outputs that a candidate is pulled on most, in the direction that its trends allow.
DraftRule Aimed(const Objective& objective, const DraftRule& candidate,
                std::span<const double> pulls, Index most_outputs) {
  const int sign = objective.SignOf(candidate.clauses).value_or(0);
  Vector sizes(pulls.size());
  for (const Index o : objective.outputs())
    sizes[o] = sign == 0 ? std::abs(pulls[o]) : sign * pulls[o];
  DraftRule rule{candidate.clauses, Vector(pulls.size()), LargestFirst(sizes)};
  rule.outputs.resize(std::min(most_outputs, std::ssize(sizes)));
  std::erase_if(rule.outputs, [&](Index o) { return !(sizes[o] > 0); });
  return rule;
}

// The rule with one thing less to read: a clause, one of its levels, or an "or empty".
Draft Shortenings(const DraftRule& rule) {
  Draft shorter;
  for (const auto& [c, clause] : std::views::enumerate(rule.clauses)) {
    if (rule.clauses.size() > 1) {
      std::vector<Clause>& clauses = shorter.emplace_back(rule).clauses;
      clauses.erase(clauses.begin() + c);
    }
    if (clause.soft() && clause.if_empty) shorter.emplace_back(rule).clauses[c].if_empty = false;
    for (std::size_t n = 0; clause.levels.size() > 1 && n < clause.levels.size(); ++n)
      std::erase(shorter.emplace_back(rule).clauses[c].levels, clause.levels[n]);
  }
  return shorter;
}

}  // namespace

Expansion WithBestRules(const Objective& objective, const Draft& draft, const Draft& candidates,
                        Index count, Index most_outputs) {
  Expansion at = objective.Expand(draft, candidates);
  if (candidates.empty()) return at;
  auto [mimics, gram, pulls] = Remainders(objective, at, Covariance(objective, at));
  std::vector<Index> chosen;
  Draft added;
  for (; count > 0; --count) {
    Vector profits(candidates.size(), -kInfinity);
    for (const auto& [c, candidate] : std::views::enumerate(candidates)) {
      if (!(gram(c, c) > objective.weight_precision() / 2)) continue;
      const Vector own =
          Take(pulls.Row(c), Aimed(objective, candidate, pulls.Row(c), most_outputs).outputs);
      profits[c] =
          kGainOfTraining * Dot(own, own) / (2 * gram(c, c)) - Objective::Price(candidate.clauses);
    }
    const Index best = ArgMax(profits);
    if (!(profits[best] > 0)) break;
    chosen.push_back(best);
    added.push_back(Aimed(objective, candidates[best], pulls.Row(best), most_outputs));
    Eliminate(best, gram, pulls);
  }
  return objective.Admitted(std::move(at), added, chosen);
}

Draft WithoutWorstRules(const Objective& objective, const Expansion& at, Index most, Index fewest) {
  Matrix covariance = Covariance(objective, at);
  Matrix coefficients(at.terms(), at.pulls.rows());
  for (const auto& [rule, term] : std::views::zip(at.draft, at.first_terms))
    std::ranges::copy(rule.weights, coefficients.Row(term).begin());
  const auto terms_of = [&](Index j) { return at.first_terms[j + 1] - at.first_terms[j]; };

  std::vector<Index> kept = Iota(std::ssize(at.draft) - 1, 1);
  while (std::ssize(kept) > fewest) {
    Vector profits;
    for (const Index j : kept) {
      const Index first = at.first_terms[j];
      profits.push_back(
          CostOfZeroing(Matrix(covariance.Rows(first, terms_of(j)).Cols(first, terms_of(j))),
                        Matrix(coefficients.Rows(first, terms_of(j)))) -
          Objective::Price(at.draft[j].clauses));
    }
    const Index worst = ArgMin(profits);
    if (profits[worst] > 0 && std::ssize(kept) <= most) break;
    for (const Index t : Iota(terms_of(kept[worst]), at.first_terms[kept[worst]]))
      Eliminate(t, covariance, coefficients);
    kept.erase(kept.begin() + worst);
  }

  Draft smaller;
  kept.insert(kept.begin(), 0);
  for (const Index j : kept) {
    DraftRule& rule = smaller.emplace_back(at.draft[j]);
    const int sign = objective.SignOf(rule.clauses).value_or(0);
    for (const Index o : rule.outputs) {
      const double weight = coefficients(at.first_terms[j], o);
      if (sign * weight >= 0) rule.weights[o] = weight;
    }
  }
  return smaller;
}

std::optional<Draft> WithoutIdleClauses(const Objective& objective, const Draft& draft) {
  Draft shorter;
  std::vector<Index> owners;
  for (const auto& [j, rule] : std::views::enumerate(draft)) {
    shorter.append_range(Shortenings(rule));
    owners.resize(shorter.size(), j);
  }
  if (shorter.empty()) return {};
  const Expansion at = objective.Expand(draft, shorter);
  const Matrix covariance = Covariance(objective, at);
  const Remainders remainders(objective, at, covariance);

  // With the shorter rule beside it, the cost of giving up the longer one's firing.
  Draft result = draft;
  Vector savings(draft.size());
  for (const auto& [c, j] : std::views::enumerate(owners)) {
    const Index first = at.first_terms[j];
    const Index count = at.first_terms[j + 1] - first;
    Matrix block(covariance.Rows(first, count).Cols(first, count));
    linalg::AddProduct(linalg::Transpose(remainders.mimics.Rows(c, 1).Cols(first, count)),
                       remainders.mimics.Rows(c, 1).Cols(first, count), block,
                       1 / remainders.gram(c, c));
    Matrix coefficients(count, at.pulls.rows());
    Copy(AsRow(draft[j].weights), coefficients.Rows(0, 1));
    const double saving = Objective::Price(draft[j].clauses) -
                          Objective::Price(shorter[c].clauses) - CostOfZeroing(block, coefficients);
    if (saving <= savings[j]) continue;
    savings[j] = saving;
    result[j] = shorter[c];
    Scale(result[j].weights, std::max(0.0, at.gram(first, at.terms() + c)) /
                                 (at.gram(at.terms() + c, at.terms() + c) + 1e-9));
  }
  if (Sum(savings) == 0) return {};
  return result;
}

Draft WithoutIdleTilts(const Objective& objective, const Expansion& at) {
  const Matrix covariance = Covariance(objective, at);
  Draft draft = at.draft;
  for (auto&& [rule, first] : std::views::zip(draft, at.first_terms)) {
    Index end = first + 1;
    for (Clause& clause : rule.clauses) {
      end += objective.TermsOf(clause);
      Index term = end - std::ssize(clause.tilts);
      for (const Clause::Tilt tilt : std::exchange(clause.tilts, {})) {
        const Feature& other = objective.features().Of(tilt);
        const double size = clause.cut().slope * tilt.factor * other.spread;
        if (Dot(rule.weights, rule.weights) * Square(size) / (2 * covariance(term, term)) >
            Objective::kClausePrice) {
          clause.tilts.push_back(tilt);
        } else {
          clause.threshold -= tilt.factor * other.origin;
        }
        ++term;
      }
    }
  }
  return draft;
}

}  // namespace rbfnet
