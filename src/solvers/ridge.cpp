#include "solvers/ridge.h"

#include "core/fail.h"

namespace rbfnet {

using linalg::Product;
using linalg::Transpose;

/// The problem in the basis where its Gram matrix is diagonal.
struct RidgeProblem::Modes {
  Vector values;   // Eigenvalues; zero where rounding is all there is.
  Matrix vectors;  // One in each row.
  Matrix targets;  // Features' * targets in that basis, a row for each output.
  Matrix probe = {};
  Matrix probe_squares = {};

  Vector Gains(double alpha) const {
    Vector gains = values;
    for (double& gain : gains) gain = gain > 0 ? 1 / (gain + alpha) : 0;
    return gains;
  }
  Matrix Coefficients(double alpha) const { return Damped(targets, alpha); }
  Matrix Damped(Matrix result, double alpha) const {
    const Vector gains = Gains(alpha);
    for (Index o = 0; o < result.rows(); ++o)
      std::ranges::transform(result.Row(o), gains, result.Row(o).begin(), std::multiplies<>());
    return result;
  }
  Matrix Fitted(double alpha) const { return Product(probe, Transpose(Coefficients(alpha))); }
  Matrix Leverages(double alpha) const {
    return Product(probe_squares, Transpose(AsRow(Gains(alpha))));
  }
};

RidgeProblem::RidgeProblem(Sums sums, Probe probe, bool intercept)
    : sums_(std::move(sums)),
      probe_(std::move(probe)),
      size_(probe_.features.cols()),
      outputs_(probe_.targets.cols()),
      means_(size_ + outputs_) {
  Matrix& lower = sums_.matrix;
  const bool gram = sums_.form == Sums::Form::kGram;
  const Index count = size_ + outputs_;
  for (Index j = 1; j <= size_; ++j) trace_ += gram ? lower(j, j) : Dot(lower.Row(j), lower.Row(j));
  if (!std::isfinite(trace_))
    Fail("the activations overflow; use wider units, or scale the inputs");
  trace_ = std::max(trace_, 1e-200);
  if (!intercept) {
    // A factor has had the column of ones taken out already, so put it back.
    if (!gram)
      linalg::AddToFactor(Matrix(lower.Rows(1, count).Cols(0, 1)),
                          lower.Rows(1, count).Cols(1, count));
    return;
  }
  mean_leverage_ = 1 / (gram ? lower(0, 0) : Square(lower(0, 0)));
  for (Index j = 0; j < count; ++j) means_[j] = lower(1 + j, 0) / lower(0, 0);
  const std::span<const double> means = means_;
  for (Index j = 1; gram && j <= count; ++j)
    AddScaled(-lower(j, 0), means.first(j), lower.Row(j).subspan(1));
  for (Index i = 0; i < probe_.features.rows(); ++i) {
    AddScaled(-1, means.first(size_), probe_.features.Row(i));
    AddScaled(-1, means.last(outputs_), probe_.targets.Row(i));
  }
}

// With few rows to a feature, leverages come so near to one that they need more room.
double RidgeProblem::FloorAlpha() const {
  return trace_ * (sums_.rows < 2 * size_ ? 1e-11 : 1e-14);
}

Matrix RidgeProblem::LeaveOneOut(const Modes& modes, double alpha) const {
  Matrix leverages = modes.Leverages(alpha);
  for (double& leverage : leverages.flat()) leverage += mean_leverage_;
  return probe_.LeaveOneOut(modes.Fitted(alpha), leverages.flat());
}

double RidgeProblem::Loss(MatrixView held_out) const {
  double loss = 0;
  for (Index i = 0; i < held_out.rows(); ++i)
    loss += probe_.weights[i] * SquaredDistance(held_out.Row(i), probe_.targets.Row(i));
  return loss;
}

// Iterative refinement wins back the digits that the Gram matrix lost. It needs every row at hand.
void RidgeProblem::Correct(RidgeFit& fit, const std::function<void(Matrix&)>& solve) const {
  if (sums_.form != Sums::Form::kGram || !probe_.complete || fit.alpha > 1e-7 * trace_) return;
  for (int round = 0; round < 3; ++round) {
    Matrix errors = probe_.targets;
    linalg::AddProduct(probe_.features, Transpose(fit.coefficients), errors, -1);
    for (Index i = 0; i < errors.rows(); ++i) Scale(errors.Row(i), probe_.weights[i]);
    Matrix step = Product(Transpose(errors), probe_.features);
    AddScaled(-fit.alpha, fit.coefficients.flat(), step.flat());
    solve(step);
    AddScaled(1, step.flat(), fit.coefficients.flat());
  }
}

RidgeFit RidgeProblem::Solve(const Context& context, double alpha) const {
  Matrix factor(Block());
  for (Index j = 0; j < size_; ++j) factor(j, j) += alpha;
  if (!linalg::Cholesky(context, factor)) return Solve(context, std::max(10 * alpha, FloorAlpha()));
  RidgeFit fit{Matrix(TargetBlock()), alpha, {}};
  linalg::SolveCholesky(factor, fit.coefficients);
  Correct(fit, [&](Matrix& rows) { linalg::SolveCholesky(factor, rows); });
  Matrix whitened = probe_.features;
  linalg::SolveLower(context, factor, whitened);
  fit.leverages.assign(whitened.rows(), mean_leverage_);
  for (Index i = 0; i < whitened.rows(); ++i)
    fit.leverages[i] += Dot(whitened.Row(i), whitened.Row(i));
  fit.held_out =
      probe_.LeaveOneOut(Product(probe_.features, Transpose(fit.coefficients)), fit.leverages);
  fit.factor = std::move(factor);
  return fit;
}

RidgeFit RidgeProblem::Search(const Context& context) const {
  const double start = 1e-8 * trace_;
  const auto attempt = [&](double alpha) {
    RidgeFit fit = Solve(context, alpha);
    fit.factor = {};  // One at a time is all that memory may hold.
    return fit;
  };
  RidgeFit best = attempt(start);
  for (const double step : {0.1, 10.0}) {
    while (!context.OutOfTime() && best.alpha * step >= FloorAlpha() &&
           best.alpha * step <= 100 * trace_) {
      RidgeFit next = attempt(best.alpha * step);
      if (Loss(next.held_out) >= Loss(best.held_out)) break;
      best = std::move(next);
    }
    if (best.alpha != start) break;
  }
  return best;
}

RidgeProblem::Modes RidgeProblem::Decompose(const Context& context) const {
  Modes modes;
  double noise = 0;
  if (sums_.form == Sums::Form::kGram) {
    auto [values, vectors] = linalg::SymmetricSpectrum(Matrix(Block()));
    modes = {std::move(values), {}, Product(TargetBlock(), Transpose(vectors))};
    modes.vectors = std::move(vectors);
    for (double& value : modes.values)
      value = std::max(value, 1e-300);  // The ridge, not rounding, decides these.
  } else {
    auto [left, values, right] = linalg::SingularValues(Matrix(Block()));
    modes = {values, std::move(left), Product(TargetBlock(), Transpose(right))};
    for (Index j = 0; j < size_; ++j) {
      for (Index o = 0; o < outputs_; ++o) modes.targets(o, j) *= values[j];
      modes.values[j] = Square(values[j]);
    }
    noise = trace_ *
            Square(kEpsilon * std::max(8.0, std::sqrt(static_cast<double>(sums_.rows + size_))));
  }
  std::ranges::replace_if(modes.values, [&](double value) { return value <= noise; }, 0.0);
  modes.probe_squares = modes.probe = Product(context, probe_.features, Transpose(modes.vectors));
  for (double& value : modes.probe_squares.flat()) value *= value;
  return modes;
}

double RidgeProblem::ChooseAlpha(const Context& context, const Modes& modes) const {
  // Golub, Heath and Wahba 1979. The residual sum of squares comes from the sums alone.
  const auto generalized = [&](double alpha) {
    const Vector gains = modes.Gains(alpha);
    double total = 0;
    double explained = 0;
    for (Index o = 0; o < outputs_; ++o) {
      total += sums_.matrix(1 + size_ + o, 1 + size_ + o);
      for (Index j = 0; j < size_; ++j)
        explained += Square(modes.targets(o, j) * gains[j]) * (modes.values[j] + 2 * alpha);
    }
    const double freedom = std::max(sums_.rows - 1 - Dot(modes.values, gains), 1e-9);
    return std::max(total - explained, 1e-14 * total) / Square(freedom);
  };
  const bool few_rows = sums_.rows <= std::max(kHeldOutRows, 2 * size_);
  Vector alphas = {100 * trace_};
  while (alphas.back() > 2 * FloorAlpha()) alphas.push_back(alphas.back() / std::sqrt(10.0));
  Vector losses(alphas.size());
  context.ParallelRanges(std::ssize(alphas), few_rows ? std::ssize(modes.probe.flat()) : 1,
                         [&](Index first, Index count) {
                           for (Index a = first; a < first + count; ++a) {
                             losses[a] = few_rows ? Loss(LeaveOneOut(modes, alphas[a]))
                                                  : generalized(alphas[a]);
                           }
                         });
  return alphas[ArgMin(losses)];
}

RidgeFit RidgeProblem::SolveSpectral(const Context& context, std::optional<double> alpha) const {
  const Modes modes = Decompose(context);
  const double chosen = alpha ? *alpha : ChooseAlpha(context, modes);
  // An interpolant leaves no residual to divide; a faint ridge gives the limit of the quotient.
  const double probed = sums_.rows < 2 * size_ ? std::max(chosen, FloorAlpha()) : chosen;
  RidgeFit fit{Product(modes.Coefficients(chosen), modes.vectors), chosen,
               LeaveOneOut(modes, probed)};
  Correct(fit, [&](Matrix& rows) {
    rows = Product(modes.Damped(Product(rows, Transpose(modes.vectors)), chosen), modes.vectors);
  });
  return fit;
}

// Nesterov's method, restarted whenever its momentum points uphill (O'Donoghue and Candes 2015).
std::optional<Matrix> RidgeProblem::Descend(const Context& context, double alpha) const {
  constexpr int kMaxSteps = 50'000;
  Matrix gram(Block());
  linalg::Symmetrize(gram);
  for (Index j = 0; j < size_; ++j) gram(j, j) += alpha;
  // The Frobenius norm bounds the curvature.
  const double rate = 1 / std::max(std::sqrt(Dot(gram.flat(), gram.flat())), FloorAlpha());
  const Matrix targets(TargetBlock());
  Matrix point(outputs_, size_);
  Matrix ahead = point;
  double age = 0;
  for (int step = 0; step < kMaxSteps && !context.OutOfTime(); ++step) {
    context.Progress("descending", static_cast<double>(step) / kMaxSteps);
    Matrix downhill = targets;
    linalg::AddProduct(ahead, gram, downhill, -1);
    if (Dot(downhill.flat(), downhill.flat()) <= 1e-22 * Dot(targets.flat(), targets.flat()))
      return ahead;
    AddScaled(rate, downhill.flat(), ahead.flat());
    Matrix move = ahead;
    AddScaled(-1, point.flat(), move.flat());
    point = ahead;
    age = Dot(downhill.flat(), move.flat()) < 0 ? 0 : age + 1;
    AddScaled(age / (age + 3), move.flat(), ahead.flat());
  }
  return {};
}

SolveResult RidgeProblem::Finish(const Design& design, RidgeFit fit) const {
  const std::span<const double> means = means_;
  Vector intercept(outputs_);
  for (Index o = 0; o < outputs_; ++o)
    intercept[o] = means[size_ + o] - Dot(fit.coefficients.Row(o), means.first(size_));
  for (Index i = 0; i < fit.held_out.rows(); ++i)
    AddScaled(1, means.last(outputs_), fit.held_out.Row(i));
  return {design.Unpack(fit.coefficients, std::move(intercept)), fit.alpha,
          std::move(fit.held_out)};
}

}  // namespace rbfnet
