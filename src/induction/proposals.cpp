#include "induction/proposals.h"

#include <ranges>
#include <set>

#include "kernels/kernels.h"

namespace rbfnet {
namespace {

using Clauses = std::vector<Clause>;

constexpr std::size_t kMostParents = 16;
constexpr Index kMostChildren = 12;
constexpr Index kMostOutputsSeen = 3;
constexpr double kLuck = 0.25;  // On the log of each gain, so that no two rounds propose the same.

Index CountColumns(const Clauses& clauses) {
  return std::ssize(std::set(std::from_range, std::views::transform(clauses, &Clause::column)));
}

// A column can have a lower bound and an upper one, but not two clauses that say the same kind of
// thing.
bool CanJoin(const Clauses& clauses, const Clause& more) {
  return std::ranges::none_of(clauses, [&](const Clause& clause) {
    return clause.column == more.column &&
           (!clause.soft() || !more.soft() ||
            (clause.kind == more.kind && clause.period == more.period));
  });
}

std::vector<Clauses> DrawParents(const Features& features, const Draft& draft, Random& random) {
  std::vector<Clauses> parents;
  const auto add = [&](Clauses clauses) {
    // One side of a lone clause fits as well as the other, but they have different children.
    if (clauses.size() == 1 && random.Uniform() < 0.4)
      clauses[0] = features.Of(clauses[0]).Opposite(clauses[0]).value_or(clauses[0]);
    if (!clauses.empty()) parents.push_back(std::move(clauses));
  };
  for (const DraftRule& rule : draft) {
    add(rule.clauses);
    for (std::size_t c = 0; c < rule.clauses.size(); ++c) {
      Clauses shorter = rule.clauses;
      shorter.erase(shorter.begin() + c);
      add(std::move(shorter));
    }
  }
  random.Shuffle(parents);
  parents.resize(std::min(parents.size(), kMostParents - 1));
  parents.emplace_back();
  return parents;
}

// Of many outputs, those with large residuals are the likeliest to be seen.
std::vector<Index> DrawOutputs(const Objective& objective, const Expansion& at, Random& random) {
  Vector keys(at.pulls.rows(), -1);
  for (const Index o : objective.outputs()) {
    const std::span<const float> pulls = at.rows.Row(1 + o);
    keys[o] = std::transform_reduce(pulls.begin(), pulls.end(), pulls.begin(), 0.0F) /
              -std::log(random.Uniform());
  }
  std::vector<Index> outputs = LargestFirst(keys);
  outputs.resize(std::min(kMostOutputsSeen, std::ssize(objective.outputs())));
  return outputs;
}

struct Split {
  double gain = 0;
  Index parent = 0;
  Clause clause = {};
};

// Finds each parent's best clause on a feature. A parent has some columns of statistics: its
// curvature on each row, and then its pull on each output.
class Splitter {
 public:
  Splitter(const Objective& objective, const Expansion& at, std::span<const Clauses> parents,
           std::span<const Index> outputs)
      : stretch_(at.stretch),
        ridge_(objective.weight_precision() / at.stretch),
        stride_(1 + std::ssize(outputs)),
        statistics_(objective.rows(), kernels::Padded<float>(stride_ * std::ssize(parents))) {
    Floats work(2, at.rows.cols());
    for (const auto& [p, parent] : std::views::enumerate(parents)) {
      objective.Fire(parent, 0, work.Rows(0, 1), work.Rows(1, 1));
      for (Index i = 0; i < objective.rows(); ++i) {
        const float firing = work(0, i) * at.rows(0, i);
        float* statistic = &statistics_(i, p * stride_);
        *statistic++ = Square(firing);
        for (const Index o : outputs) *statistic++ = firing * at.rows(1 + o, i);
      }
    }
  }

  std::vector<Split> BestSplits(const Feature& feature, Index parents) const {
    Floats bins(std::ssize(feature.counts), statistics_.cols());
    kernels::Best<float>().add_to_bins(statistics_, feature.bins.data(), bins);
    Vector totals(bins.cols());
    for (Index b = 0; b < bins.rows(); ++b)
      std::ranges::transform(totals, bins.Row(b), totals.begin(), std::plus<>());
    std::vector<Split> splits(parents);
    for (Index p = 0; p < parents; ++p) splits[p].parent = p;
    if (feature.form.soft()) {
      TryThresholds(feature, bins, totals, splits);
    } else {
      for (Split& split : splits) TryLevels(feature, bins, totals, split);
    }
    return splits;
  }

 private:
  // Of adding the child beside its parent. `sums` are the parent's statistics times the clause's
  // degrees, and `square` is its curvature times their squares.
  double Gain(const float* sums, double square, const double* totals) const {
    const double share = sums[0] / (totals[0] + ridge_);
    double pull = 0;
    for (Index n = 1; n < stride_; ++n) pull += Square(sums[n] - share * totals[n]);
    return stretch_ * pull /
           (2 * (std::max(square - share * sums[0], kRounding * square) + ridge_));
  }

  void TryThresholds(const Feature& feature, const Floats& bins, const Vector& totals,
                     std::span<Split> splits) const {
    if (feature.trials.empty()) return;
    Floats degrees = feature.trial_degrees;
    Floats sums(degrees.rows(), bins.cols());
    Floats squares = sums;
    kernels::Best<float>().multiply(degrees, bins, sums, kernels::Mode::kAssign);
    for (float& degree : degrees.flat()) degree *= degree;
    kernels::Best<float>().multiply(degrees, bins, squares, kernels::Mode::kAssign);
    for (Split& split : splits) {
      const Index at = split.parent * stride_;
      Index best = 0;
      for (Index t = 0; t < sums.rows(); ++t) {
        const double gain = Gain(&sums(t, at), squares(t, at), &totals[at]);
        if (gain > split.gain) std::tie(split.gain, best) = std::pair(gain, t);
      }
      split.clause = feature.trials[best];
    }
  }

  // The best set of levels is at one end of their order by mean residual (Fisher 1958).
  void TryLevels(const Feature& feature, const Floats& bins, const Vector& totals,
                 Split& split) const {
    const Index at = split.parent * stride_;
    const Index rare = bins.rows() - 2;
    Vector means(bins.rows());
    const double shrinkage =
        ridge_ + 0.003 * totals[at];  // So that a rare level does not lead by luck.
    for (Index b = 0; b < bins.rows(); ++b) means[b] = bins(b, at + 1) / (bins(b, at) + shrinkage);
    std::vector<Index> order = LargestFirst(means);
    std::erase_if(order, [&](Index b) { return b == rare || feature.counts[b] == 0; });
    for (int end = 0; end < 2; ++end, std::ranges::reverse(order)) {
      Clause clause = feature.form;
      std::array<float, 1 + kMostOutputsSeen> sums = {};
      for (const Index b : order | std::views::take(feature.most_listed)) {
        if (b < rare) clause.levels.insert(std::ranges::upper_bound(clause.levels, b), b);
        clause.if_empty |= b > rare;
        for (Index n = 0; n < stride_; ++n) sums[n] += bins(b, at + n);
        const double gain = Gain(sums.data(), sums[0], &totals[at]) -
                            (Objective::Price({&clause, 1}) - Objective::Price({&feature.form, 1}));
        if (gain > split.gain) split = {gain, split.parent, clause};
      }
    }
  }

  double stretch_;
  double ridge_;
  Index stride_;
  Floats statistics_;
};

}  // namespace

Draft ProposeRules(const Objective& objective, const Expansion& at, Index most_columns,
                   Random& random) {
  const std::vector<Clauses> parents = DrawParents(objective.features(), at.draft, random);
  const Splitter splitter(objective, at, parents, DrawOutputs(objective, at, random));
  const std::vector<Feature>& features = objective.features().all();
  std::vector<Split> splits(features.size() * parents.size());
  objective.context().ParallelRanges(
      std::ssize(features), 30 * objective.rows(), [&](Index first, Index count) {
        for (Index f = first; f < first + count; ++f)
          std::ranges::move(splitter.BestSplits(features[f], std::ssize(parents)),
                            splits.begin() + f * parents.size());
      });

  Vector gains(std::from_range, std::views::transform(splits, &Split::gain));
  for (double& gain : gains) gain *= std::exp(kLuck * random.Normal());
  Draft children;
  std::set<std::pair<Index, Index>> taken;  // A cycle's phases are too much alike to take several.
  for (const Index n : LargestFirst(gains)) {
    const auto& [gain, parent, clause] = splits[n];
    if (gain <= 0 || std::ssize(children) >= kMostChildren) break;
    if (!taken.emplace(parent, clause.column).second) continue;
    for (const std::optional<Clause>& side :
         {std::optional(clause), objective.features().Of(clause).Opposite(clause)}) {
      if (!side || !CanJoin(parents[parent], *side)) continue;
      Clauses clauses = parents[parent];
      clauses.push_back(*side);
      if (CountColumns(clauses) <= most_columns && objective.SignOf(clauses))
        children.push_back({std::move(clauses)});
    }
  }
  return children;
}

}  // namespace rbfnet
