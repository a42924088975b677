#include "induction/objective.h"

#include <ranges>
#include <set>
#include <utility>

#include "core/moments.h"
#include "linalg/dense.h"
#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

constexpr Index kStripRows = 4;
constexpr Index kBlockRows = 1024;
constexpr Index kMostTasks = 16;

// Rows of one group are neither separate nor the same, so this takes a middle course.
double Independence(const Sample& rows) {
  if (rows.groups.empty() || rows.in_time) return 1;
  return std::sqrt(1.0 * std::set(std::from_range, rows.groups).size() / rows.rows());
}

void MultiplyBy(View<const float> factors, View<float> values) {
  kernels::Best<float>().multiply_degrees(factors, values);
}

}  // namespace

// Works out the terms for a few rows at a time, and sums their products.
class Objective::Block {
 public:
  Block(const Objective& objective, std::span<const DraftRule> candidates, Expansion& expansion,
        Floats& room)
      : objective_(objective), candidates_(candidates), expansion_(expansion) {
    // The extra columns keep a column from falling into a few cache sets.
    if (room.rows() < sums_.rows())
      room = Floats(sums_.rows() * 3 / 2, kBlockRows + kernels::kLanes<float>);
    terms_ = room.Rows(0, sums_.rows());
  }

  void Add(Index first, Index count) {
    const View<float> terms = terms_.Cols(0, kernels::Padded<float>(count));
    const View<float> rows = expansion_.rows.Cols(first, terms.cols());
    std::ranges::fill(outputs_.flat(), 0);
    for (const auto& [rule, term] : std::views::zip(expansion_.draft, expansion_.first_terms)) {
      FireKeepingDegrees(rule, first, terms.Rows(term, terms.rows() - term));
      for (const Index o : rule.outputs) {
        const auto weight = static_cast<float>(rule.weights[o]);
        for (Index i = 0; i < count; ++i) outputs_(o, i) += weight * terms(term, i);
      }
    }
    AddLosses(first, count, rows);
    for (const auto& [rule, term] : std::views::zip(expansion_.draft, expansion_.first_terms)) {
      MultiplyBy(rows, terms.Rows(term, 1));
      Differentiate(rule, first, terms.Rows(term, terms.rows() - term));
    }
    Index term = expansion_.terms();
    for (const DraftRule& candidate : candidates_) {
      objective_.Fire(candidate.clauses, first, terms.Rows(term, 1), spare_.Cols(0, terms.cols()));
      MultiplyBy(rows, terms.Rows(term++, 1));
    }
    for (Index o = 0; o < outputs_.rows(); ++o)
      std::ranges::copy(rows.Row(1 + o), terms.Row(term + o).begin());
    // For so few terms this is quicker than BLAS, which would first pack them.
    ForEachPiece(terms.rows(), kStripRows, [&](Index top, Index height) {
      const View<float> strip = strip_.Rows(0, top + height).Cols(0, height);
      kernels::Best<float>().dot_rows(terms.Rows(0, top + height), terms.Rows(top, height), strip);
      for (Index a = 0; a < height; ++a) {
        for (Index b = 0; b <= top + a; ++b) sums_(top + a, b) += strip(b, a);
      }
    });
  }

  double loss() const { return loss_; }
  const Floats& sums() const { return sums_; }

 private:
  Index size() const { return expansion_.terms() + std::ssize(candidates_) + outputs_.rows(); }

  // The degrees of a clause that can move wait in its first term.
  void FireKeepingDegrees(const DraftRule& rule, Index first, View<float> terms) {
    std::ranges::fill(terms.Row(0), 1);
    Index term = 1;
    for (const Clause& clause : rule.clauses) {
      const Feature& feature = objective_.features_.Of(clause);
      const View<float> degrees =
          feature.movable() ? terms.Rows(term, 1) : spare_.Cols(0, terms.cols());
      objective_.features_.Degrees(clause, first, degrees);
      MultiplyBy(degrees, terms);
      term += objective_.TermsOf(clause);
    }
  }

  void Differentiate(const DraftRule& rule, Index first, View<float> terms) {
    Index term = 1;
    for (const Clause& clause : rule.clauses) {
      if (objective_.TermsOf(clause) == 0) continue;
      const auto [measures, center, slope] =
          objective_.features_.LineOf(clause, first, spare_.Cols(0, terms.cols()));
      kernels::Best<float>().gate_slopes(measures, center, slope, terms.Rows(0, 1),
                                         terms.Rows(term, 2));
      const float* const by_shift = terms.Row(term).data();
      term += 2;
      for (const Clause::Tilt tilt : clause.tilts) {
        const float* const values = &objective_.features_.Of(tilt).values(0, first);
        std::transform(by_shift, by_shift + terms.cols(), values, terms.Row(term++).data(),
                       std::multiplies<>());
      }
    }
  }

  void AddLosses(Index first, Index count, View<float> rows) {
    const Loss& loss = objective_.training_.loss;
    const Sample& sample = objective_.rows_;
    // The loss gives one curvature for all the classes, which is twice that of any one.
    const double share = loss.of_classes() ? 0.5 : 1;
    Vector residuals(outputs_.rows());
    for (Index i = 0; i < count; ++i) {
      for (Index o = 0; o < outputs_.rows(); ++o) residuals[o] = outputs_(o, i);
      const auto [value, curvature] = loss.Evaluate(residuals, sample.targets.Row(first + i));
      const double weight = sample.weights[first + i];
      const double root = std::sqrt(weight * std::max(share * curvature, 1e-4));
      loss_ += weight * value;
      rows(0, i) = static_cast<float>(root);
      for (Index o = 0; o < outputs_.rows(); ++o)
        rows(1 + o, i) = std::abs(residuals[o]) > 1e-9 ? -weight * residuals[o] / root : 0;
    }
  }

  const Objective& objective_;
  std::span<const DraftRule> candidates_;
  Expansion& expansion_;
  Floats outputs_{objective_.rows_.targets.cols(), kBlockRows};
  Floats spare_{1, kBlockRows};
  Floats sums_{size(), size()};
  Floats strip_{size(), kStripRows};
  View<float> terms_;
  double loss_ = 0;
};

Objective::Objective(const Training& training, const InputMap& map, const Sample& rows,
                     std::span<const int> trends, RulePrior prior)
    : training_(training),
      rows_(rows),
      features_(training.context, map, rows, trends),
      prior_(prior),
      outputs_(training.loss.of_classes() && rows.targets.cols() == 2 ? std::vector<Index>{1}
                                                                      : Iota(rows.targets.cols())),
      independence_(Independence(rows)),
      rooms_(std::min(kMostTasks, CeilDiv(rows.rows(), 2 * kBlockRows))) {}

Draft Objective::StartingValue() const {
  DraftRule start{{}, Vector(rows_.targets.cols()), outputs_};
  const std::vector<Moments> shares = ColumnMoments(rows_.targets, rows_.weights);
  const auto log_share = [&](Index o) { return std::log(shares[o].mean + 0.5 / rows()); };
  for (const Index o : training_.loss.of_classes() ? outputs_ : std::vector<Index>())
    start.weights[o] = log_share(o) - log_share(0);
  return {start};
}

void Objective::Append(DraftRule rule, Expansion& expansion) const {
  Index terms = 1;
  for (const Clause& clause : rule.clauses) {
    if (!features_.Of(clause).movable()) continue;
    terms += TermsOf(clause);
    expansion.cost += prior_.slope_precision * Square(SlopeExcess(clause)) / 2;
  }
  if (!rule.clauses.empty())
    expansion.cost +=
        Price(rule.clauses) + weight_precision() * Dot(rule.weights, rule.weights) / 2;
  expansion.first_terms.push_back(expansion.terms() + terms);
  expansion.draft.push_back(std::move(rule));
}

Expansion Objective::Admitted(Expansion at, const Draft& rules,
                              std::span<const Index> positions) const {
  const Index first_candidate = at.terms();
  std::vector<Index> from = Iota(at.terms());
  std::vector<Index> to = from;
  for (const auto& [rule, position] : std::views::zip(rules, positions)) {
    from.push_back(first_candidate + position);
    to.push_back(at.terms());
    Append(rule, at);
  }
  const Matrix gram = std::exchange(at.gram, Matrix(at.terms(), at.terms()));
  const Matrix pulls = std::exchange(at.pulls, Matrix(at.pulls.rows(), at.terms()));
  for (std::size_t a = 0; a < to.size(); ++a) {
    for (std::size_t b = 0; b < to.size(); ++b) at.gram(to[a], to[b]) = gram(from[a], from[b]);
    Copy(pulls.Cols(from[a], 1), at.pulls.Cols(to[a], 1));
  }
  return at;
}

Expansion Objective::Expand(Draft draft, std::span<const DraftRule> candidates) const {
  Expansion expansion{{}, {0}};
  for (DraftRule& rule : draft) Append(std::move(rule), expansion);

  const Index outputs = rows_.targets.cols();
  expansion.rows = Floats(1 + outputs, kernels::Padded<float>(rows()));
  std::vector<std::unique_ptr<Block>> tasks(rooms_.size());
  const Index share = kBlockRows * CeilDiv(rows(), kBlockRows * std::ssize(tasks));
  context().ParallelFor(std::ssize(tasks), [&](Index n) {
    tasks[n] = std::make_unique<Block>(*this, candidates, expansion, rooms_[n]);
    ForEachPiece(std::min(share, rows() - n * share), kBlockRows,
                 [&](Index first, Index count) { tasks[n]->Add(n * share + first, count); });
  });

  double total = 1e-10 * rows();  // About the rounding of float32.
  for (const auto& task : tasks) total += task->loss();
  // An outlier would swell the noise that fits best, until no rule seemed to pay.
  const LossChoice choice = training_.loss.choice();
  const Loss::Likelihood likelihood =
      choice.resists()
          ? Loss::Likelihood{total / (2 * Square(choice.noise)), 1 / Square(choice.noise)}
          : training_.loss.LikelihoodOf(total, rows());
  expansion.cost += independence_ * likelihood.value;
  expansion.stretch = independence_ * likelihood.slope;
  const Index terms = expansion.terms() + std::ssize(candidates);
  Matrix sums(terms + outputs, terms);
  for (const auto& task : tasks) {
    for (Index a = 0; a < sums.rows(); ++a) {
      for (Index b = 0; b < terms; ++b) sums(a, b) += expansion.stretch * task->sums()(a, b);
    }
  }
  expansion.gram = Matrix(sums.Rows(0, terms));
  expansion.pulls = Matrix(sums.Rows(terms, outputs));
  linalg::Symmetrize(expansion.gram);
  return expansion;
}

void Objective::Fire(std::span<const Clause> clauses, Index first, View<float> firing,
                     View<float> degrees) const {
  std::ranges::fill(firing.Row(0), 1);
  for (const Clause& clause : clauses) {
    features_.Degrees(clause, first, degrees);
    MultiplyBy(degrees, firing);
  }
}

double Objective::weight_precision() const {
  constexpr double kLogitDeviation = 4.5;
  return 1 / Square(training_.loss.of_classes() ? kLogitDeviation : prior_.weight);
}

double Objective::SlopeExcess(const Clause& clause) const {
  return std::log(std::abs(clause.cut().slope) * features_.Of(clause).spread / prior_.slope);
}

double Objective::Price(std::span<const Clause> clauses) {
  constexpr double kOfRule = 1;
  constexpr double kOfFurtherLevel = 1;  // Or of "or empty".
  double price = kOfRule;
  for (const Clause& clause : clauses) {
    const Index further =
        clause.soft() ? Index{clause.if_empty} : std::max<Index>(0, std::ssize(clause.levels) - 1);
    price += kClausePrice * (1 + clause.tilts.size()) + kOfFurtherLevel * further;
  }
  return price;
}

std::optional<int> Objective::SignOf(std::span<const Clause> clauses) const {
  bool rises = false;
  bool falls = false;
  const auto note = [&](double way) {
    rises |= way > 0;
    falls |= way < 0;
  };
  for (const Clause& clause : clauses) {
    const int side = clause.kind == Clause::Kind::kBelow ? -1 : 1;
    note(side * features_.Of(clause).trend);
    for (const Clause::Tilt tilt : clause.tilts)
      note(side * tilt.factor * features_.Of(tilt).trend);
  }
  if (rises && falls) return {};
  return rises ? 1 : falls ? -1 : 0;
}

}  // namespace rbfnet
