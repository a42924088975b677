#include "training/growth.h"

#include <mutex>

#include "core/format.h"
#include "core/moments.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/core/error.h"
#include "solvers/solve.h"
#include "training/blend.h"
#include "training/grower.h"
#include "training/surgery.h"

namespace rbfnet {
namespace {

// Growth looks at a sample of this many values. The final weights see every row.
constexpr double kMaxGrowthValues = 16e6;
constexpr double kBytesPerValue = 100;

// A plain network this much worse than the best may still add to the blend.
constexpr double kBlendableLoss = 1.3;

// The mean of the folds' networks beats what each does on its own fold, which is all that
// validation sees.
constexpr double kAveragingGain = 1.05;

constexpr double kSmallestShare = 0.04;
constexpr double kCompressionLoss = 0.01;  // As a share of the held-out loss.

constexpr Index kCompressionRows = 50'000;

bool IsSummable(const Recipe& recipe) { return !recipe.normalize && !recipe.terms.slopes; }

class Growth {
 public:
  Growth(const Job& job, const TrainingRows& source, const Population& population,
         const FitOptions& options)
      : job_(job), population_(population), options_(options), outputs_(source.outputs()) {
    if (job.classes) outputs_.link = Link::kSoftmax;
    const double width = source.encoder().width() + std::ssize(outputs_.scale);
    const double values = std::min(kMaxGrowthValues, job.context.memory() / (2 * kBytesPerValue));
    sample_rows_ =
        std::min(source.rows(), std::max<Index>(1000, static_cast<Index>(values / width)));
    job.context.RequireMemory(kBytesPerValue * width * (sample_rows_ + 1000),
                              "growing on this table",
                              "keep fewer columns, or use centers='kmeans'");
    rows_ = Evened(source.Head(sample_rows_), options.seed);
    const std::vector<Moments> moments = ColumnMoments(rows_.inputs, rows_.weights);
    for (Index k = 0; k < rows_.inputs.cols(); ++k) {
      if (moments[k].deviation == 0) constant_inputs_.push_back(k);
    }
    for (const Index k : constant_inputs_) Fill(rows_.inputs.Cols(k, 1), 0);
    folds_ = SplitFolds(job, rows_, std::numeric_limits<Index>::max());
  }

  Trained Run() {
    const std::vector<Recipe> recipes = RecipesFor(rows_, job_.classes, options_);
    if (folds_.count() == 0) {
      const Projected only = TrainUnvalidated(job_, rows_, recipes[1], goal_);
      return Finish({only.network, outputs_.link, only.alpha, {}, {}, recipes[1].name});
    }
    Race(recipes);
    // The last may have been passed over before the others showed it to be worth trying.
    if (candidates_.size() < recipes.size()) Race({&recipes.back(), 1});
    job_.context.Progress("final weights", 1);
    std::optional<Trained> blended = Blends() ? BlendCandidates() : std::nullopt;
    return Finish(blended ? std::move(*blended) : PolishBest());
  }

 private:
  // Recipes run side by side, yet give what they would in turn, each against the best before it:
  // one that ran ahead of its rivals is cut back to the stage where it would have given up.
  void Race(std::span<const Recipe> recipes) {
    std::mutex mutex;
    std::map<Index, std::vector<Candidate>> finished;
    Index settled = 0;
    const Index earlier = std::ssize(candidates_);
    const auto rival = [&](Index r) {
      if (candidates_.empty()) return kInfinity;
      return Best().loss * (recipes[r].normalize || !Blends() ? 1 : kBlendableLoss);
    };
    job_.context.ParallelFor(std::ssize(recipes), [&](Index r) {
      const auto rival_so_far = [&] {
        const std::scoped_lock lock(mutex);
        // A candidate that meets a target can become the best with a higher loss.
        return goal_.target_error && settled < r ? kInfinity : rival(r);
      };
      const auto worth_trying = [&] {
        const std::scoped_lock lock(mutex);
        const double limit = recipes[r].max_known_loss * folds_.held.targets.cols();
        const bool known = !candidates_.empty() && (settled == r || !goal_.target_error);
        return !job_.OutOfTime() && (std::isinf(limit) || (known && Best().loss <= limit));
      };
      std::vector<Candidate> stages;
      if (earlier + r < 2 || worth_trying())
        stages = GrowCandidate(job_, folds_, recipes[r], goal_, rival_so_far);
      const std::scoped_lock lock(mutex);
      finished[r] = std::move(stages);
      for (; finished.contains(settled); ++settled) {
        std::vector<Candidate>& run = finished[settled];
        if (run.empty()) continue;
        candidates_.push_back(
            std::move(*std::find_if(run.begin(), run.end() - 1, [&](const Candidate& stage) {
              return stage.hope > rival(settled);
            })));
      }
    });
  }

  bool Blends() const {
    return folds_.count() > 1 && sample_rows_ == population_.rows && !job_.OutOfTime();
  }

  Blend Calibrated(const Candidate& candidate) const {
    return BlendOutputs(job_, std::vector{candidate.held_out.view()}, folds_.held);
  }

  // Whether the gain is more than luck: over one standard error, and more when the rows are few.
  bool Beats(const Blend& challenger, const Candidate& simple) const {
    Vector gaps = RowLosses(job_, Calibrated(simple).held_out, folds_.held);
    AddScaled(-1, RowLosses(job_, challenger.held_out, folds_.held), gaps);
    const Moments gain = MomentsOf(gaps, Vector(gaps.size(), 1));
    return gain.mean >
           (1 + std::min(1.5, 50.0 / gaps.size())) * gain.deviation / std::sqrt(gaps.size());
  }

  // What anything more elaborate has to beat: the constant or the linear model.
  const Candidate& Simplest() const {
    return candidates_[candidates_[1].loss < candidates_[0].loss ? 1 : 0];
  }

  const Candidate& Best() const {
    return *std::ranges::min_element(candidates_, {}, [](const Candidate& candidate) {
      return std::tuple(!candidate.meets_target,
                        candidate.meets_target ? candidate.members[0].network.units().count() : 0,
                        candidate.loss);
    });
  }

  Trained PolishBest() const {
    const Candidate& best =
        Best().meets_target || Beats(Calibrated(Best()), Simplest()) ? Best() : Simplest();
    Projected polished = Polish(job_, rows_, best, goal_);
    if (best.meets_target && !goal_.IsMet(job_, polished.network, rows_))
      polished = best.members[0];
    const Sample seen = rows_.Head(kHeldOutRows);
    if (!(MeanLoss(job_, polished.network, seen) <=
          2 * MeanLoss(job_, best.members[0].network, seen)))
      polished = best.members[0];
    Blend calibrated = Calibrated(best);
    Network network = Scaled(polished.network, calibrated.factors[0]);
    // Descent under a ridge leaves plain units in pairs that one could do for.
    if (best.recipe.minibatch && IsSummable(best.recipe) && !best.meets_target &&
        !job_.OutOfTime()) {
      const double tolerance =
          kCompressionLoss * std::min(best.loss, MeanLoss(job_, network, seen));
      network = Compress(job_, network, rows_.Head(kCompressionRows), tolerance,
                         network.units().count() - 1, options_.seed)
                    .value_or(network);
    }
    return {OnAllRows(best.recipe, network), outputs_.link,    polished.alpha, folds_.held,
            std::move(calibrated.held_out),  best.recipe.name, best.history};
  }

  // Variable projection sees only the first rows, and nothing sees past the sample, until here.
  Network OnAllRows(const Recipe& recipe, const Network& network) const try {
    const Index seen = recipe.minibatch ? sample_rows_ : std::min(sample_rows_, kProjectedRows);
    if (population_.rows <= seen || job_.OutOfTime()) return network;
    const Units units = Ignoring(network.units());
    if (job_.classes)
      return StepLogits(job_.context, population_, {units, network.weights()}, job_.intercept);
    return {units,
            Solve(job_.context, {units, recipe.terms}, population_, {}, options_.solver).weights};
  } catch (const TooLarge&) {
    job_.context.Note(
        "the weights come from a sample of the rows, since solving on them all needs more memory");
    return network;
  }

  std::optional<Trained> BlendCandidates() const {
    std::vector<const Candidate*> plain;
    std::vector<MatrixView> outputs;
    for (const Candidate& candidate : candidates_) {
      const bool redundant = &candidate != &Simplest() && &candidate <= &candidates_[1];
      if (!IsSummable(candidate.recipe) || redundant) continue;
      plain.push_back(&candidate);
      outputs.push_back(candidate.held_out);
    }
    if (plain.size() < 2 || Best().meets_target) return {};
    Blend blend = BlendOutputs(job_, outputs, folds_.held);

    if (blend.loss > kAveragingGain * Best().loss || !Beats(blend, Simplest())) return {};

    std::vector<Network> members;
    Vector factors;
    std::string method;
    const double total = Sum(blend.factors);
    const Candidate* leader = plain[ArgMax(blend.factors)];
    for (double& factor : blend.factors) factor = factor < kSmallestShare * total ? 0 : factor;
    for (const Index c : LargestFirst(blend.factors)) {
      const double share = blend.factors[c] / Sum(blend.factors);
      if (share == 0) break;
      for (const Projected& member : plain[c]->members) members.push_back(member.network);
      factors.resize(members.size(), total * share / folds_.count());
      method += Format("{} {} ({:.0f}%)", method.empty() ? "a blend of" : ",",
                       plain[c]->recipe.name, 100 * share);
    }
    const Index max_units =
        DistinctRows(rows_.inputs, options_.unit_count.value_or(kMaxGrownUnits)).rows();
    const std::optional<Network> network =
        Compress(job_, SumNetworks(members, factors), rows_, kCompressionLoss * blend.loss,
                 max_units, options_.seed);
    if (!network) return {};
    return Trained{*network, outputs_.link,  0, folds_.held, std::move(blend.held_out),
                   method,   leader->history};
  }

  Units Ignoring(Units units) const {
    for (const Index k : constant_inputs_) Fill(units.widths.Cols(k, 1), kInfinity);
    return units;
  }

  Trained Finish(Trained trained) const {
    trained.network = Network(Ignoring(trained.network.units()), trained.network.weights());
    trained.method = "grown: " + trained.method;
    return trained;
  }

  const Job& job_;
  const Population& population_;
  const FitOptions& options_;
  Outputs outputs_;
  GrowthGoal goal_{outputs_, options_.basis, options_.target_error, options_.seed};
  Index sample_rows_ = 0;
  Sample rows_;
  std::vector<Index> constant_inputs_;
  Folds folds_;
  std::vector<Candidate> candidates_;
};

}  // namespace

bool GrowsFreely(const FitOptions& options) {
  return options.Places(Placement::kGrow) && options.Sizes(WidthRule::kAuto) &&
         options.refine != false && CanNormalize(options.basis);
}

Trained Grow(const Job& job, const TrainingRows& rows, const Population& population,
             const FitOptions& options) {
  return Growth(job, rows, population, options).Run();
}

}  // namespace rbfnet
