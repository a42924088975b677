#include "interpolation/tuning.h"

#include <map>
#include <utility>

#include "core/random.h"
#include "interpolation/dense_solver.h"
#include "interpolation/direct_sum.h"
#include "interpolation/neighborhoods.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/core/error.h"

namespace rbfnet {
namespace {

constexpr Index kMaxExactSites = 1200;
constexpr Index kJudges = 1500;
constexpr Index kNeighbors = 100;

// Only the judges and their neighbours matter, so the search runs on those alone.
class Trial {
 public:
  Trial(const Context& context, MatrixView sites, MatrixView values,
        const InterpolationOptions& options)
      : context_(context),
        neighbors_(options.neighbors.value_or(kNeighbors)),
        exact_(sites.rows() <= kMaxExactSites &&
               options.neighbors.value_or(sites.rows()) == sites.rows()),
        rows_(Iota(sites.rows())) {
    if (!exact_) KeepAroundJudges(sites);
    sites_ = TakeRows(sites, rows_);
    values_ = TakeRows(values, rows_);
    for (Index o = 0; o < values.cols(); ++o)
      yardsticks_.push_back(Yardstick(Transposed(values_.Cols(o, 1)).flat()));
  }

  const Matrix& sites() const { return sites_; }

  // Infinite for settings that give no sound fit.
  double Error(InterpolationOptions options) const try {
    if (options.smoothing.size() > 1) options.smoothing = Take(options.smoothing, rows_);
    const Sites sites(context_, sites_, options);
    const Matrix merged = sites.Merge(values_);
    Matrix predicted;
    if (exact_) {
      const DenseSolver solver(context_, sites.system(), sites.tail());
      if (solver.Solve(context_, merged).residual > options.tolerance) return kInfinity;
      predicted = sites.Spread(solver.LeaveOneOut(merged), false);
    } else {
      const NeighborIndex index(sites.system().sites);
      const Neighborhoods around(sites, index, merged, neighbors_);
      if (around.Residual(context_, sites.system().sites.Row(0)) > 1e-3 * options.tolerance)
        return kInfinity;
      predicted = Transposed(around.Evaluate(
          context_, sites.Transform(sites_.Rows(0, std::min(kJudges, sites_.rows()))), true));
    }
    double error = 0;
    for (Index i = 0; i < predicted.rows(); ++i) {
      for (Index o = 0; o < predicted.cols(); ++o)
        error += Square((predicted(i, o) - values_(i, o)) / yardsticks_[o]);
    }
    return std::fmin(error, kInfinity);
  } catch (const IllPosed&) {
    return kInfinity;
  }

 private:
  void KeepAroundJudges(MatrixView sites) {
    Random(0).Shuffle(rows_);
    const Index judges = std::min(kJudges, sites.rows());
    rows_.resize(judges);
    std::vector<bool> kept(sites.rows());
    for (const Index row : rows_) kept[row] = true;
    const NeighborIndex index(sites);
    std::vector<Neighbor> found;
    for (Index n = 0; n < judges; ++n) {
      index.Find(sites.Row(rows_[n]), 2 * neighbors_, found);
      for (const Neighbor& neighbor : found) {
        if (!kept[neighbor.row]) rows_.push_back(neighbor.row);
        kept[neighbor.row] = true;
      }
    }
  }

  const Context& context_;
  Index neighbors_;
  bool exact_;
  std::vector<Index> rows_;
  Matrix sites_;
  Matrix values_;
  Vector yardsticks_;
};

// Tries every `stride`-th rung, from the safest, and then halves the stride around the best.
int BestRung(const Context& context, int safest, int boldest, int stride,
             const std::function<double(int)>& error_at) {
  std::map<int, double> errors;
  std::vector<int> rungs;
  for (int rung = safest; rung >= boldest; rung -= stride) rungs.push_back(rung);
  int best = safest;
  for (const int first_stride = stride; stride > 0;
       stride /= 2, rungs = {best + stride, best - stride}) {
    context.Progress("tuning", 1 - static_cast<double>(stride) / first_stride);
    for (const int rung : rungs) errors[rung] = kInfinity;
    context.ParallelFor(std::ssize(rungs),
                        [&](Index n) { errors.at(rungs[n]) = error_at(rungs[n]); });
    for (const int rung : rungs) {
      if (errors[rung] < 0.999 * errors[best]) best = rung;
    }
  }
  return best;
}

}  // namespace

InterpolationOptions Tuned(const Context& context, MatrixView sites, MatrixView values,
                           InterpolationOptions options) {
  const bool tune_smoothing = std::exchange(options.auto_smoothing, false);
  const bool tune_epsilon = std::exchange(options.auto_epsilon, false);
  if (!tune_smoothing && !tune_epsilon) return options;
  const Trial trial(context, sites, values, options);
  const double gap = Spacing(DistinctRows(trial.sites(), trial.sites().rows()), 0.5);
  const double spacing = gap > 0 ? gap : 1;

  const auto with_epsilon = [&](int rung) {
    InterpolationOptions tried = options;
    tried.epsilon = std::exp2(rung / 2.0) / spacing;
    return tried;
  };
  // Smoothing is measured against how much the kernel changes from one site to the next.
  const int power = ScalingPower(options.kernel);
  const auto with_smoothing = [&](int rung) {
    InterpolationOptions tried = options;
    tried.smoothing = {std::pow(10, rung / 2.0) *
                       std::pow(options.epsilon.value_or(1) * spacing, power)};
    return tried;
  };
  const auto tune = [&](int safest, int boldest, int stride, const auto& with) {
    options = with(BestRung(context, safest, boldest, stride,
                            [&](int rung) { return trial.Error(with(rung)); }));
  };
  if (tune_smoothing) options = with_smoothing(-6);
  for (int round = tune_smoothing && tune_epsilon ? 2 : 1; round > 0; --round) {
    if (tune_epsilon) tune(0, -16, 2, with_epsilon);
    if (tune_smoothing) tune(4 * power, power > 0 ? -12 : -24, 4, with_smoothing);
  }
  return options;
}

}  // namespace rbfnet
