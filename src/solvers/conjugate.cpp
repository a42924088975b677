#include "solvers/conjugate.h"

#include "solvers/ridge.h"

namespace rbfnet {
namespace {

constexpr int kMaxPasses = 200;

// A job that costs less than this converges to rounding. A larger one stops when what is left to
// gain is this share of the error that comes from having only so many rows.
constexpr double kQuickFlops = 2e11;
constexpr double kNegligibleShare = 0.01;

Index FeatureCount(const Pass& pass) {
  return Design::SizeOf(pass.units.count(), pass.units.inputs(), pass.terms);
}

// In the flops of a large product that would take as long.
double PassFlops(const Pass& pass, Index rows) {
  return static_cast<double>(rows) *
         (pass.units.count() * (2 * pass.units.inputs() + 40) + 24 * FeatureCount(pass));
}

// Whether the units' activations at the centres form a positive definite matrix.
bool IsKernel(const Pass& pass) {
  return !pass.units.normalize && !pass.terms.slopes && !pass.terms.linear && !pass.anchor &&
         CanNormalize(pass.units.basis) && pass.units.widths.tied();
}

struct Start {
  Matrix coefficients;
  double alpha = 0;
  Vector leverages;  // Of the probe's rows, for each unit of their weight.
  std::function<void(MutableView)> precondition;

  // Weights that sum to nearly a constant, if the preconditioner is blind to the centring that all
  // but cancels them.
  Matrix flat = {};
};

// The problem on a sample, with its ridge in proportion, is nearly the problem itself.
Start FromSample(const Context& context, const Pass& pass, const Population& population, Index rows,
                 const Probe& probe, std::optional<double> alpha) {
  const double share = static_cast<double>(rows) / population.rows;
  const RidgeProblem problem(Accumulate(context, pass, HeadRows(population.sample, rows)), probe,
                             pass.terms.intercept);
  const double chosen = alpha ? *alpha : problem.Search(context).alpha;
  auto fit = std::make_shared<RidgeFit>(
      problem.Solve(context, std::max(share * chosen, problem.FloorAlpha())));
  Scale(fit->leverages, share);
  return {fit->coefficients, chosen, fit->leverages,
          [fit](MutableView values) { linalg::SolveCholesky(fit->factor, values); }};
}

// With the centres as the sample the matrix is K^2 + c, within a factor of two of (K + sqrt(c))^2.
// Between the two factors, each centre stands for as many rows as the others near it suggest.
Start FromCenters(const Context& context, const Pass& pass, const Population& population,
                  const Probe& probe, double alpha) {
  const Index size = pass.units.count();
  const double total_weight = Sum(probe.weights) / probe.features.rows() * population.rows;
  auto factor = std::make_shared<Matrix>();
  Vector masses(size);
  for (double ridge = std::max(std::sqrt(alpha * size / total_weight), 1e-13 * size);;
       ridge *= 100) {
    *factor = HiddenLayer(pass.units).Activations(context, pass.units.centers);
    for (Index j = 0; j < size; ++j) {
      masses[j] = Sum(factor->Row(j)) - (*factor)(j, j) + 1e-3;
      (*factor)(j, j) += ridge;
    }
    if (linalg::Cholesky(context, *factor)) break;
  }
  Scale(masses, total_weight / Sum(masses));
  for (double& mass : masses) mass += total_weight / population.rows;
  const auto precondition = [factor, masses](MutableView values) {
    linalg::SolveCholesky(*factor, values);
    for (Index o = 0; o < values.rows(); ++o)
      std::ranges::transform(values.Row(o), masses, values.Row(o).begin(), std::divides<>());
    linalg::SolveCholesky(*factor, values);
  };
  Matrix flat(pass.terms.intercept ? probe.targets.cols() : 0, size, 1);
  linalg::SolveCholesky(*factor, flat);
  // No row's leverage is known, but their mean is at most this.
  return {Matrix(probe.targets.cols(), size), alpha,
          Vector(probe.weights.size(), size / total_weight), precondition, std::move(flat)};
}

// All outputs share each pass. The intercept is eliminated by centring the features.
class Iteration {
 public:
  Iteration(const Context& context, Pass pass, const Population& population, const Start& start)
      : context_(context),
        pass_(std::move(pass)),
        population_(population),
        start_(start),
        size_(start.coefficients.cols()),
        coefficients_(start.coefficients),
        intercept_(coefficients_.rows()),
        losses_(intercept_),
        agreements_(intercept_.size(), kInfinity) {
    const Matrix sums = Sum(Sums::Form::kResidual, coefficients_);
    const Index outputs = coefficients_.rows();
    mean_factor_ = pass_.terms.intercept ? 1 / sums(outputs, 0) : 0;
    means_ = Matrix(sums.Rows(outputs, 1).Cols(1, size_));
    Scale(means_.flat(), mean_factor_);
    residuals_ = Centered(sums);
    AddScaled(-start.alpha, coefficients_.flat(), residuals_.flat());
    for (Index o = 0; o < outputs; ++o) {
      intercept_[o] = mean_factor_ * sums(o, 0);
      losses_[o] = sums(o, 1 + size_) - intercept_[o] * sums(o, 0) +
                   start.alpha * Dot(coefficients_.Row(o), coefficients_.Row(o));
    }
    directions_ = Matrix(outputs, size_);
    if (start.flat.empty()) return;
    const std::span<const double> flat = start.flat.Row(0);
    flat_curvature_ = std::abs(Dot(Centered(Sum(Sums::Form::kProduct, start.flat)).Row(0), flat)) +
                      start.alpha * Dot(flat, flat);
  }

  // Returns the largest share of an output's loss that it removed.
  double Step() {
    Matrix suggestions = residuals_;
    start_.precondition(suggestions);
    for (Index o = 0; o < suggestions.rows(); ++o) {
      if (flat_curvature_ > 0)
        AddScaled(Dot(start_.flat.Row(o), residuals_.Row(o)) / flat_curvature_, start_.flat.Row(o),
                  suggestions.Row(o));
      const double agreement = Dot(residuals_.Row(o), suggestions.Row(o));
      Scale(directions_.Row(o), agreements_[o] > 0 ? agreement / agreements_[o] : 0);
      AddScaled(1, suggestions.Row(o), directions_.Row(o));
      agreements_[o] = agreement;
    }
    const Matrix sums = Sum(Sums::Form::kProduct, directions_);
    Matrix images = Centered(sums);
    AddScaled(start_.alpha, directions_.flat(), images.flat());

    double gain = 0;
    for (Index o = 0; o < images.rows(); ++o) {
      const double length = agreements_[o] / Dot(directions_.Row(o), images.Row(o));
      if (!std::isfinite(length) || length <= 0) continue;
      AddScaled(length, directions_.Row(o), coefficients_.Row(o));
      AddScaled(-length, images.Row(o), residuals_.Row(o));
      intercept_[o] -= length * mean_factor_ * sums(o, 0);
      losses_[o] = std::max(losses_[o] - length * agreements_[o], kEpsilon * losses_[o]);
      gain = std::max(gain, length * agreements_[o] / losses_[o]);
    }
    return gain;
  }

  const Matrix& coefficients() const { return coefficients_; }
  const Vector& intercept() const { return intercept_; }

 private:
  Matrix Sum(Sums::Form form, const Matrix& direction) {
    pass_.form = form;
    pass_.direction = direction;
    return population_.sum(context_, pass_).matrix;
  }

  Matrix Centered(const Matrix& sums) const {
    Matrix centered(sums.Rows(0, coefficients_.rows()).Cols(1, size_));
    for (Index o = 0; o < centered.rows(); ++o)
      AddScaled(-sums(o, 0), means_.flat(), centered.Row(o));
    return centered;
  }

  const Context& context_;
  Pass pass_;
  const Population& population_;
  const Start& start_;
  Index size_;
  Matrix coefficients_;
  Vector intercept_;
  Vector losses_;
  Vector agreements_;  // Of each residual with its preconditioned self.
  double mean_factor_ = 0;
  double flat_curvature_ = 0;
  Matrix means_;
  Matrix residuals_;
  Matrix directions_;
};

}  // namespace

ConjugatePlan ConjugatePlan::For(const Pass& pass, const Population& population, bool alpha_known) {
  constexpr double kPassesFromCenters = 16;
  const Index size = FeatureCount(pass);
  const double pass_flops = PassFlops(pass, population.rows);
  ConjugatePlan best{0, kInfinity};
  for (const Index rows_per_feature : {3, 4, 8, 16, 32}) {
    const Index rows =
        std::min(std::max(rows_per_feature * size, 2 * kHeldOutRows), population.sample.rows());
    // Each step cuts the excess loss by about the ratio of features to rows.
    const double passes = rows == population.rows
                              ? 3
                              : 2 + 12 / std::log(std::max(1.2, static_cast<double>(rows) / size));
    const double flops = (rows + size / 3.0) * size * size + passes * pass_flops;
    if (flops < best.flops) best = {rows, flops};
  }
  const double from_centers = std::pow(size, 3) / 3 + kPassesFromCenters * pass_flops;
  const bool applies =
      alpha_known && IsKernel(pass) && population.rows >= 4 * size && best.flops > kQuickFlops;
  return applies && from_centers < best.flops ? ConjugatePlan{0, from_centers} : best;
}

Iterated SolveConjugate(const Context& context, Pass pass, const Population& population,
                        std::optional<double> alpha, ConjugatePlan plan) {
  const Design design(pass.units, pass.terms);
  const Probe probe = Probe::Of(context, pass, population.sample.Head(kHeldOutRows), false);
  const Start start = plan.sample_rows > 0
                          ? FromSample(context, pass, population, plan.sample_rows, probe, alpha)
                          : FromCenters(context, pass, population, probe, alpha.value_or(0));
  const double pass_flops = PassFlops(pass, population.rows);
  const double negligible =
      kNegligibleShare * std::min(0.1, static_cast<double>(design.size()) / population.rows);

  Iteration iteration(context, std::move(pass), population, start);
  double previous_gain = 0;
  bool converged = false;
  for (int passes = 1;
       !converged && passes <= kMaxPasses && (passes == 1 || !context.OutOfTime(1.5)); ++passes) {
    const double gain = iteration.Step();
    const bool quick = passes * pass_flops < kQuickFlops;
    converged = gain < 1e-20 || (!quick && passes > 1 && gain + previous_gain < negligible);
    previous_gain = gain;
  }

  Matrix fitted = linalg::Product(probe.features, linalg::Transpose(iteration.coefficients()));
  for (Index i = 0; i < fitted.rows(); ++i) AddScaled(1, iteration.intercept(), fitted.Row(i));
  return {{{design.Unpack(iteration.coefficients(), iteration.intercept()), start.alpha,
            probe.LeaveOneOut(fitted, start.leverages)},
           {}},
          converged};
}

}  // namespace rbfnet
