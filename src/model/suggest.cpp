#include "rbfnet/model/suggest.h"

#include "core/fail.h"
#include "core/random.h"
#include "model/belief.h"
#include "model/improvement.h"
#include "model/search_box.h"
#include "process/process.h"
#include "rbfnet/training/options.h"
#include "table/text.h"

namespace rbfnet {
namespace {

// The best of many points each start a climb, by random steps that shrink when they fail.
constexpr Index kScatteredPoints = 1024;
constexpr Index kClimbs = 6;
constexpr Index kStepsTried = 16;

// The outputs that count.
std::vector<Index> OutputsFor(const Outputs& outputs, const SuggestOptions& options) {
  const std::vector<std::string>& names = outputs.names;
  if (options.target.empty() && (names.size() == 1 || options.goal == Goal::kExplore))
    return Iota(std::ssize(names));
  Table table;
  for (const std::string& name : names) table.columns.push_back({.name = name});
  if (const std::optional<Index> found = table.Find(options.target)) return {*found};
  Fail<InvalidOption>("the model has the targets {}; give one of them as the target",
                      QuotedList(names));
}

std::uint64_t SeedOf(const Summary& summary) {
  FitOptions options;
  if (summary.options.contains("random_state"))
    SetOption(options, "random_state", summary.options.at("random_state"));
  return options.seed;
}

class Planner {
 public:
  Planner(const Context& context, const Model& model, const SuggestOptions& options)
      : context_(context),
        model_(model),
        box_(model.encoder(), options.bounds),
        goal_(options.goal),
        outputs_(OutputsFor(model.outputs(), options)),
        seed_(options.seed.value_or(SeedOf(model.summary()))) {
    const Profile& profile = model.profile();
    Matrix expected;
    if (profile.posterior) {
      posterior_ = std::make_unique<Posterior>(*profile.posterior);
      for (const Process& process : posterior_->processes) runs_.Append(process.runs().points);
      expected = posterior_->Predict(runs_);
    } else {
      runs_ = profile.background.inputs.empty() ? profile.coverage.landmarks.centers
                                                : profile.background.inputs;
      expected = model.network().Predict(context, runs_);
    }
    for (Index i = 0; i < expected.rows(); ++i) best_ = std::max(best_, Merit(expected.Row(i)));
    Random random(seed_);
    margins_ = RangesOf(Encode(Scattered(random)));
    Scale(margins_, std::min(2e-3, 0.2 / (runs_.rows() + options.count)));
  }

  Table Plan(Index count) {
    for (Index n = 0; n < count; ++n) {
      context_.Progress("suggesting", 1.0 * n / count);
      Accept(Next());
    }
    return box_.AsTable(box_.Rows(chosen_));
  }

 private:
  struct Scored {
    Vector point;
    double score = -kInfinity;
  };

  Matrix Encode(MatrixView points) const {
    return (posterior_ ? posterior_->input_map : model_.encoder()).Encode(box_.Rows(points));
  }

  double Merit(std::span<const double> belief) const {
    return (goal_ == Goal::kMaximize ? 1 : -1) * belief[outputs_[0]];
  }

  Matrix Scattered(Random& random) const {
    Matrix points(kScatteredPoints, box_.axes());
    for (double& value : points.flat()) value = random.Uniform();
    return points;
  }

  bool Repeats(std::span<const double> inputs) const {
    for (Index i = 0; i < runs_.rows(); ++i) {
      Index k = 0;
      while (k < runs_.cols() && std::abs(inputs[k] - runs_(i, k)) <= margins_[k] + 1e-12) ++k;
      if (k == runs_.cols()) return true;
    }
    return false;
  }

  // A network's weights cannot take a new run in, so the score itself falls near those chosen.
  double Crowding(std::span<const double> point) const {
    const double reach = Square(0.5 / std::pow(1 + chosen_.rows(), 1.0 / box_.axes()));
    double sum = 0;
    for (Index i = 0; i < chosen_.rows() && !posterior_; ++i)
      sum -= std::log(-std::expm1(-SquaredDistance(point, chosen_.Row(i)) / reach) + 1e-300);
    return sum;
  }

  Vector Scores(MatrixView points) const {
    const Matrix belief = BeliefAt(model_, posterior_.get(), box_.Rows(points));
    const Matrix inputs = Encode(points);
    Vector scores(points.rows());
    for (Index i = 0; i < points.rows(); ++i) {
      double variance = 1e-20;  // Below this, it is rounding.
      for (const Index o : outputs_) variance += belief(i, belief.cols() / 2 + o);
      const double promise =
          goal_ == Goal::kExplore
              ? std::log(variance)
              : LogExpectedImprovement(Merit(belief.Row(i)) - best_, std::sqrt(variance));
      scores[i] = Repeats(inputs.Row(i)) ? -kInfinity : promise - Crowding(points.Row(i));
    }
    return scores;
  }

  // Each step moves about three of the axes, which serves many inputs as well as few.
  Scored Climb(Scored best, Random random) const {
    const Index rounds = 20 + 5 * box_.axes();
    Matrix tried(kStepsTried, box_.axes());
    double step = 0.15;
    for (Index round = 0; round < rounds && step > 1e-4; ++round) {
      context_.Poll();
      for (Index i = 0; i < tried.rows(); ++i) {
        for (Index k = 0; k < tried.cols(); ++k) {
          const double move = random.Below(box_.axes()) < 3 ? step * random.Normal() : 0;
          tried(i, k) = std::clamp(best.point[k] + move, 0.0, 1.0);
        }
      }
      const Vector scores = Scores(tried);
      const Index top = ArgMax(scores);
      if (scores[top] > best.score) {
        best = {{std::from_range, tried.Row(top)}, scores[top]};
      } else {
        step /= 2;
      }
    }
    return best;
  }

  Vector Next() const {
    const Index stream = (1 + kClimbs) * chosen_.rows();
    Random random(seed_, stream);
    const Matrix points = Scattered(random);
    Vector scores(points.rows());
    context_.ParallelRanges(points.rows(), model_.network().cost(), [&](Index first, Index count) {
      std::ranges::copy(Scores(points.Rows(first, count)), scores.begin() + first);
    });
    const std::vector<Index> order = LargestFirst(scores);
    std::vector<Scored> ends(kClimbs);
    context_.ParallelFor(kClimbs, [&](Index n) {
      const Index start = order[n * n];  // Runners-up are often on the winner's own hill.
      ends[n] = Climb({{std::from_range, points.Row(start)}, scores[start]},
                      Random(seed_, stream + 1 + n));
    });
    const Scored& best = *std::ranges::max_element(ends, {}, &Scored::score);
    if (best.score == -kInfinity)
      Fail<InvalidOption>("the bounds leave no room for another run; widen them, or ask for fewer");
    return best.point;
  }

  void Accept(const Vector& point) {
    const Matrix inputs = Encode(AsRow(point));
    if (posterior_) {
      best_ = std::max(best_, Merit(posterior_->Predict(inputs).flat()));
      for (Process& process : posterior_->processes) process = process.Believing(inputs);
    }
    chosen_.Append(AsRow(point));
    runs_.Append(inputs);
  }

  const Context& context_;
  const Model& model_;
  SearchBox box_;
  Goal goal_;
  std::vector<Index> outputs_;
  std::uint64_t seed_;
  std::unique_ptr<Posterior>
      posterior_;   // With the runs chosen so far. Null if the model has none.
  Matrix runs_;     // Encoded, and with those too.
  Vector margins_;  // Nearer than these along every input is a repeat.
  Matrix chosen_;   // In the unit cube.
  double best_ = -kInfinity;
};

}  // namespace

Table Suggest(const Model& model, const SuggestOptions& options, const Context& context) {
  RequireRegression(model, "suggesting a run");
  if (options.count < 1 || options.count > kMostSuggestions)
    Fail<InvalidOption>("ask for 1 to {} runs; got {}", kMostSuggestions, options.count);
  return Planner(context, model, options).Plan(options.count);
}

}  // namespace rbfnet
