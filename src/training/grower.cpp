#include "training/grower.h"

#include "core/format.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/model/score.h"
#include "rbfnet/widths/widths.h"
#include "training/blend.h"
#include "training/insertion.h"
#include "training/surgery.h"

namespace rbfnet {
namespace {

constexpr int kProjectionSteps = 40;
constexpr double kWorthwhile = 0.985;  // More units have to cut the loss by this factor.
constexpr int kRelocations = 2;
constexpr Index kTiedRows = 50'000;  // Plenty for a plane, whose final weights see every row.

Network Silent(Units units, Index outputs, Terms terms) {
  const Index count = units.count();
  const Index inputs = units.inputs();
  return {std::move(units),
          {Matrix(count, outputs), Matrix(terms.slopes ? count : 0, outputs * inputs),
           Matrix(terms.linear ? outputs : 0, inputs), Vector(outputs)}};
}

class Trainer {
 public:
  Trainer(const Job& job, const Sample& rows, const Recipe& recipe, std::uint64_t seed,
          Index stream)
      : job_(job),
        rows_(rows),
        recipe_(recipe),
        head_(rows.Head(kSurgeryRows)),
        random_(seed, 16 + stream) {}

  Projected Begin(Basis basis) {
    Projected state{Silent(FirstUnits(basis), rows_.targets.cols(), recipe_.terms)};
    return Advance(std::move(state), recipe_.sparse_units ? recipe_.first_units : 0);
  }

  // Inserts units up to `count`, in place of idle ones too, and trains.
  Projected Advance(Projected state, Index count, bool relocate = false) {
    Network& network = state.network;
    if (const Index before = network.units().count(); count >= before) {
      // A unit pays if it explains more than one row's worth of loss.
      const double threshold = relocate ? kInfinity : MeanLoss(job_, network, head_);
      network = DropIdleUnits(job_.context, network, head_, threshold,
                              relocate ? CeilDiv(before, 8) : before / 4);
      network = (recipe_.sparse_units ? AddSparseUnits : SplitUnits)(
          job_, network, head_, count - network.units().count(), random_);
    }
    // A ridge that silenced too few units would silence the new ones too.
    state.prior.log_alpha = std::min(state.prior.log_alpha, 0.0);
    return Train(state, kProjectionSteps);
  }

  Projected Train(const Projected& state, int steps, double min_gain = 1) {
    if (recipe_.minibatch)
      return {DescendMinibatches(job_, rows_, state.network, *recipe_.minibatch, random_)};
    const bool tied = recipe_.start != Recipe::Start::kClusters;
    return Project(job_, rows_.Head(tied ? kTiedRows : kProjectedRows), state.network.units(),
                   state.prior, {recipe_.terms, tied, steps, min_gain});
  }

 private:
  Units FirstUnits(Basis basis) {
    const Index inputs = rows_.inputs.cols();
    const auto round = [&](const Matrix& centers, double width) {
      return Units{centers, Matrix(centers.rows(), inputs, width), basis, recipe_.normalize};
    };
    if (recipe_.start == Recipe::Start::kFlat) return round(Matrix(1, inputs), kInfinity);
    const double spread = Spread(head_.inputs);
    const ClusterOptions clustering{recipe_.first_units, 5,
                                    static_cast<std::uint64_t>(random_.Below(1 << 30))};
    const Matrix centers = FitKMeans(job_.context, head_.inputs, head_.weights, clustering).centers;
    if (recipe_.start == Recipe::Start::kClusters) return round(centers, recipe_.width * spread);
    const double spacing = Quantile(NearestDistances(job_.context, centers, 1, spread), 0.5);
    if (recipe_.start == Recipe::Start::kTiles) return round(centers, recipe_.width * spacing);

    // The evidence has a wide peak and may have a narrow one, and a search finds only the nearer.
    const Job squares{job_.context, false, job_.intercept};
    const auto cost = [&](double width) {
      return Project(squares, head_, round(centers, width), {.log_alpha = -2},
                     {recipe_.terms, true, 0})
          .cost;
    };
    return round(centers, 2 * spacing < spread && cost(spacing) < cost(spread) ? spacing : spread);
  }

  const Job& job_;
  const Sample& rows_;
  const Recipe& recipe_;
  Sample head_;
  Random random_;
};

// A stall usually means that the units have begun to fit noise.
void Restrain(MinibatchOptions& options) {
  options.sparsity *= 2.5;
  options.jitter = std::min(2 * options.jitter, 0.2);
  options.dropout = std::min(options.dropout + 0.05, 0.2);
}

Stage Describe(const Job& job, const Folds& folds, const Network& first, MatrixView held_out,
               const Outputs& outputs) {
  const Sample seen = folds.training[0].Head(kHeldOutRows);
  return {first.units().count(),
          ErrorInUserUnits(outputs, first.Predict(job.context, seen.inputs), seen),
          ErrorInUserUnits(outputs, held_out, folds.held)};
}

}  // namespace

bool GrowthGoal::IsMet(const Job& job, const Network& network, const Sample& rows) const {
  if (!target_error) return false;
  Matrix values = network.Predict(job.context, rows.inputs);
  if (!job.classes) return ErrorInUserUnits(outputs, values, rows) <= *target_error;
  outputs.Apply(values);
  return ErrorOf(values, rows.targets, rows.weights, false) <= *target_error;
}

std::vector<Candidate> GrowCandidate(const Job& job, const Folds& folds, Recipe recipe,
                                     const GrowthGoal& goal,
                                     const std::function<double()>& rival_loss) {
  std::vector<Trainer> trainers;
  trainers.reserve(folds.count());
  for (Index f = 0; f < folds.count(); ++f)
    trainers.emplace_back(job, folds.training[f], recipe, goal.seed, f);
  Candidate best{recipe};
  std::vector<Candidate> stages;
  std::vector<std::unique_ptr<Projected>> states(folds.count());
  Index units = recipe.first_units;
  int relocations = 0;
  for (int stalls = 0;;) {
    job.context.Progress(Format("{}, {} units", recipe.name, units),
                         std::log1p(units) / std::log1p(recipe.max_units + 1));
    job.context.ParallelFor(folds.count(), [&](Index f) {
      states[f] = std::make_unique<Projected>(
          states[f] ? trainers[f].Advance(*states[f], units, relocations > 0)
                    : trainers[f].Begin(goal.basis));
    });
    std::vector<Projected> members;
    Matrix held_out;
    for (Index f = 0; f < folds.count(); ++f) {
      held_out.Append(members.emplace_back(*states[f])
                          .network.Predict(job.context, folds.validation[f].inputs));
    }
    const double loss = CalibratedLoss(job, held_out, folds.held);
    const double gain = best.loss / loss;
    best.history.push_back(Describe(job, folds, members[0].network, held_out, goal.outputs));
    best.meets_target = goal.IsMet(job, members[0].network, folds.training[0]) &&
                        goal.IsMet(job, members[0].network, folds.validation[0]);
    if (loss < kWorthwhile * best.loss || best.members.empty() || best.meets_target) {
      best.recipe = recipe;
      best.members = std::move(members);
      best.held_out = std::move(held_out);
      best.loss = loss;
      stalls = 0;
    } else {
      ++stalls;
      if (recipe.minibatch) Restrain(*recipe.minibatch);
    }

    const double stages_left =
        std::log(static_cast<double>(recipe.max_units) / units) / std::log(recipe.growth);
    best.hope = stalls == 0 ? loss / std::pow(gain, stages_left + 1) : 0;
    stages.push_back(best);
    if (best.meets_target || stalls >= recipe.patience || best.hope > rival_loss() ||
        job.OutOfTime())
      return stages;
    if (units == recipe.max_units && (!recipe.relocates || ++relocations > kRelocations))
      return stages;
    units = std::clamp(static_cast<Index>(recipe.growth * units),
                       std::min(units + 1, recipe.max_units), recipe.max_units);
  }
}

Projected TrainUnvalidated(const Job& job, const Sample& rows, const Recipe& recipe,
                           const GrowthGoal& goal) {
  return Trainer(job, rows, recipe, goal.seed, 0).Begin(goal.basis);
}

Projected Polish(const Job& job, const Sample& rows, const Candidate& candidate,
                 const GrowthGoal& goal) {
  // Variable projection has many local minima. Each fold found one, and the evidence of all the
  // rows picks.
  const auto train = [&](const Projected& state, auto... limits) {
    return Trainer(job, rows, candidate.recipe, goal.seed, 8).Train(state, limits...);
  };
  std::vector<Projected> starts = candidate.members;
  if (!candidate.recipe.minibatch && candidate.recipe.start == Recipe::Start::kClusters) {
    job.context.ParallelFor(std::ssize(starts),
                            [&](Index f) { starts[f] = train(starts[f], kProjectionSteps); });
    starts[0] = std::ranges::min(starts, {}, &Projected::cost);
    // On nearly exact data the last digits lie along a flat valley, so a slow stretch is no end.
    return train(starts[0], 16 * kProjectionSteps, 0.3);
  }
  return train(starts[0], 8 * kProjectionSteps);
}

}  // namespace rbfnet
