#include "interpolation/iterative_solver.h"

#include <utility>

#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

constexpr int kUsualSteps = 8;
constexpr int kMaxSteps = 300;
constexpr int kStalledSteps = 20;
constexpr int kPaceSteps = 6;

// A site that is not checked may have drifted so many times more than those that are.
constexpr double kUnseenDrifts = 2;

// With a finer sum still to come, the last steps toward the drift would be undone by it.
constexpr double kDriftMargin = 10;

double Largest(const Matrix& numbers) {
  const auto [low, high] = Extremes(numbers.flat());
  return std::max(high, -low);
}

}  // namespace

// A few outputs, each with a range of one, which iterate as one long vector.
class IterativeSolver::Run {
 public:
  Run(const IterativeSolver& solver, const Context& context, MatrixView values, double tolerance,
      double budget)
      : solver_(solver),
        system_(solver.system_),
        context_(context),
        values_(values),
        tolerance_(tolerance),
        budget_(budget) {}

  // After a stall the ridge goes up, and if it is what spoils the fit, down.
  Solution Solve() {
    constexpr Index kRungs = std::ssize(kRidges);
    std::array<bool, kRungs> tried = {};
    Solution best{.residual = kInfinity};
    for (Index rung = IsVerySmooth(system_.basis) ? 2 : 0;
         rung >= 0 && rung < kRungs && !tried[rung];) {
      tried[rung] = true;
      ridge_ = kRidges[rung] * system_.KernelNoise();
      preconditioner_ = &solver_.preconditioners_[rung].Get(context_, system_, ridge_);
      Outcome outcome = Refine();
      if (!(outcome.solution.residual > best.residual)) best = std::move(outcome.solution);
      if (best.residual <= tolerance_ || budget_ <= 0) break;
      rung += !outcome.stalled ? -1 : rung == 0 ? 2 : 1;
    }
    return best;
  }

 private:
  struct Outcome {
    Solution solution;
    Matrix residual;   // As the iteration has it: with the ridge, and by fast sums.
    double drift = 0;  // How far that is from the truth at the sites that were checked.
    bool stalled = false;
  };

  const FastSum& SumOf(int accuracy, int uses) const {
    return solver_.sums_[accuracy].Get(context_, system_.basis, system_.sites, system_.sites,
                                       accuracy, uses);
  }

  // The iteration cannot see the fast sum's own error. When the check does, a finer sum gives the
  // true residual. The first is good enough to solve for the correction, unless that gains little.
  Outcome Refine() {
    constexpr int kMostRounds = 6;
    int accuracy = FastSum::UsualAccuracy(system_.basis, system_.sites);
    const FastSum* finest = &SumOf(accuracy, kUsualSteps);
    const FastSum* working = finest;
    const auto has_finer = [&] { return accuracy < kMaxAccuracy && !finest->exact(); };
    const auto may_refine = [&] { return has_finer() || working != finest; };
    Outcome outcome =
        Iterate(*working, Matrix(values_.rows(), system_.size()), Matrix(values_), may_refine());
    double drift_before = kInfinity;
    for (int round = 0; round < kMostRounds && budget_ > 0 && may_refine(); ++round) {
      const double doubt = kUnseenDrifts * outcome.drift;
      if (Largest(outcome.residual) + doubt <= tolerance_) break;
      // After a large gain, what drift is left is mostly that of the correction.
      const bool gained = outcome.drift < std::exchange(drift_before, outcome.drift) / 4;
      const bool nearly = round > 0 && gained && doubt < 2 * tolerance_ && working != finest;
      if (has_finer() && !nearly) {
        accuracy = FastSum::NextAccuracy(accuracy, outcome.stalled ? 1 : doubt / tolerance_);
        finest = &SumOf(accuracy, 1);
      }
      if (outcome.stalled || !gained) working = finest;
      Matrix residual(values_);
      AddScaled(-1, Multiply(*finest, outcome.solution.coefficients).flat(), residual.flat());
      outcome = Iterate(*working, std::move(outcome.solution.coefficients), std::move(residual),
                        may_refine());
    }
    return outcome;
  }

  // Gives up if, at the pace of the last few steps, the rest would overspend. That is for flat
  // kernels: a slow spell under a polyharmonic one passes, or yields to the ridge.
  void ForeseeCost(const FastSum& sum, double earlier, double now, double goal) {
    const double steps = kPaceSteps * std::log(now / goal) / std::log(earlier / now);
    if (ScalingPower(system_.basis) == 0 && steps * sum.Cost() > budget_) budget_ = 0;
  }

  Matrix Multiply(const FastSum& sum, const Matrix& coefficients) {
    budget_ -= sum.Cost();
    Matrix product = sum(context_, coefficients);
    for (Index o = 0; o < product.rows(); ++o) {
      for (Index i = 0; i < product.cols(); ++i)
        product(o, i) += (system_.smoothing[i] + ridge_) * coefficients(o, i);
    }
    return product;
  }

  // By direct sums at a few sites.
  void Check(Outcome& outcome, Index groups) const {
    const Matrix& coefficients = outcome.solution.coefficients;
    const std::vector<Index> sites = SitesToCheck(coefficients, outcome.residual, groups);
    Matrix truth = ResidualsAt(context_, system_, solver_.tail_, values_, sites, outcome.solution);
    outcome.solution.residual = WorstResidual(truth, values_);
    for (Index o = 0; o < truth.rows(); ++o) {
      AddScaled(-1, Take(outcome.residual.Row(o), sites), truth.Row(o));
      AddScaled(-ridge_, Take(coefficients.Row(o), sites), truth.Row(o));
    }
    outcome.drift = Largest(truth);
  }

  // From the coefficients `start`, which leave `left` of the values. Returns the step with the
  // least residual, which need not be the last.
  Outcome Iterate(const FastSum& sum, Matrix start, Matrix left, bool may_refine) {
    Outcome now{{std::move(start), solver_.tail_.Remove(left)}, std::move(left)};
    Outcome best = now;
    const std::span<double> residual = now.residual.flat();
    Matrix direction(values_.rows(), values_.cols());
    double previous = 1;
    double least = Largest(now.residual);
    // Once the coefficients have nearly settled, the drift says how far it is worth going.
    double settled = 1e-2 * least;
    double goal = (ridge_ > 0 ? 0.5 : 0.7) * tolerance_;
    double halved = kInfinity;
    double earlier = least;
    for (int step = 0, last_gain = 0;
         least > goal && budget_ > 0 && step < std::min(kMaxSteps, last_gain + kStalledSteps);
         ++step) {
      context_.Progress("iterating", std::log(std::min(least, 1.0)) / std::log(tolerance_));
      const Matrix suggestion = (*preconditioner_)(context_, now.residual);
      const double agreement = Dot(residual, suggestion.flat());
      Scale(direction.flat(), agreement / std::exchange(previous, agreement));
      AddScaled(1, suggestion.flat(), direction.flat());
      const Matrix image = Multiply(sum, direction);
      const double length = agreement / Dot(direction.flat(), image.flat());
      if (!std::isfinite(length) || length <= 0) break;
      AddScaled(length, direction.flat(), now.solution.coefficients.flat());
      AddScaled(-length, image.flat(), residual);
      AddScaled(1, solver_.tail_.Remove(now.residual).flat(), now.solution.polynomial.flat());

      const double size = Largest(now.residual);
      if (size < halved / 2) std::tie(halved, last_gain) = std::pair(size, step);
      if (size < least) std::tie(least, best) = std::pair(size, now);
      if ((step + 1) % kPaceSteps == 0)
        ForeseeCost(sum, std::exchange(earlier, least), least, goal);
      if (size < settled && size > goal && may_refine) {
        settled = 0;
        Check(now, 32);
        const double room = tolerance_ - 1.2 * kUnseenDrifts * now.drift;
        goal =
            room > tolerance_ / 5 ? std::min(goal, room) : std::max(goal, kDriftMargin * now.drift);
      }
    }
    best.stalled = least > goal;
    Check(best, 64);
    return best;
  }

  const IterativeSolver& solver_;
  const System& system_;
  const Context& context_;
  MatrixView values_;
  double tolerance_;
  double budget_;
  double ridge_ = 0;
  const Preconditioner* preconditioner_ = nullptr;
};

Solution IterativeSolver::Solve(const Context& context, MatrixView values, double tolerance,
                                double budget) const {
  Solution all;
  ForEachPiece(values.rows(), FastSum::kOutputsAtOnce, [&](Index first, Index count) {
    Matrix scaled(values.Rows(first, count));
    for (Index o = 0; o < count; ++o) Scale(scaled.Row(o), 1 / Yardstick(values.Row(first + o)));
    Solution some = Run(*this, context, scaled, tolerance, budget).Solve();
    for (Index o = 0; o < count; ++o) {
      for (Matrix* numbers : {&some.coefficients, &some.polynomial})
        Scale(numbers->Row(o), Yardstick(values.Row(first + o)));
    }
    all.coefficients.Append(some.coefficients);
    all.polynomial.Append(some.polynomial);
    all.residual = std::max(all.residual, some.residual);
  });
  return all;
}

}  // namespace rbfnet
