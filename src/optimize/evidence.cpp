#include "optimize/evidence.h"

#include "linalg/dense.h"
#include "linalg/minimize.h"
#include "solvers/design.h"

namespace rbfnet {

using linalg::AddProduct;
using linalg::Product;
using linalg::Transpose;

namespace {

constexpr double kInterceptGain = 10;  // Leaves the intercept all but free.
constexpr double kJitter = 1e-7;
constexpr double kSmallestLogSharpness = -9;

// For each row: below these, rounding would pass for signal, and weights grow too large to export.
constexpr double kAlphaFloor = 1e-12;
constexpr double kErrorFloor = 1e-12;

// The deviations of the priors: of log widths across inputs and across units, of the
// linear term's log gains, and of the centres. Without them, free units chase single rows.
constexpr double kTiedInputSpread = 1;
constexpr double kFreeInputSpread = 0.5;
constexpr double kUnitSpread = 0.2;
constexpr double kGainSpread = 1;
constexpr double kCenterSpread = 0.5;

double LogDeterminant(MatrixView factor) {
  double sum = 0;
  for (Index j = 0; j < factor.rows(); ++j) sum += 2 * std::log(factor(j, j));
  return sum;
}

// A Gaussian prior on each value's distance from their mean.
double Cohesion(std::span<const double> values, std::span<double> gradient, double deviation) {
  const double mean = Sum(values) / values.size();
  double cost = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    cost += Square((values[i] - mean) / deviation) / 2;
    gradient[i] += (values[i] - mean) / Square(deviation);
  }
  return cost;
}

}  // namespace

// A log sharpness is overall + by_input + by_unit. The redundancy lets one step move them all.
template <class T>
struct Evidence::Parts {
  T& log_alpha;
  T& overall;
  T& overall_gain;
  std::span<T> by_input;
  std::span<T> gains;
  View<T> by_unit;  // These two have a row for each input, and no columns if tied.
  View<T> centers;
};

template <class T>
Evidence::Parts<T> Evidence::Split(std::span<T> point) const {
  const View<T> free(point.data() + 3 + 2 * inputs_, 2 * inputs_, tied_ ? 0 : layer_.count());
  return {point[0],
          point[1],
          point[2],
          point.subspan(3, inputs_),
          point.subspan(3 + inputs_, inputs_),
          free.Rows(0, inputs_),
          free.Rows(inputs_, inputs_)};
}

Evidence::Evidence(const Training& training, const Sample& rows, const Units& start, Terms terms,
                   bool tied, std::optional<Index> row_count)
    : training_(training),
      rows_(rows),
      row_count_(row_count.value_or(rows.rows())),
      terms_(terms),
      tied_(tied),
      kernel_prior_(tied && !start.normalize && !terms.slopes && CanNormalize(start.basis)),
      inputs_(start.inputs()),
      unit_features_(Design::SizeOf(start.count(), inputs_, {.slopes = terms.slopes})),
      layer_(start, Iota(inputs_)),
      powers_(Powers<double>(rows.inputs, layer_.squared())),
      center_powers_(Powers<double>(start.centers, layer_.squared())),
      roots_(rows.weights),
      targets_(training.loss.StandIns({{}, rows.targets, {}}).targets),
      gains_(terms.linear ? 1 + inputs_ : 1),
      activations_(rows.rows(), layer_.width()),
      slopes_(activations_),
      features_(rows.rows(), unit_features_ + std::ssize(gains_)) {
  for (Index i = 0; i < rows.rows(); ++i) Scale(targets_.Row(i), roots_[i] = std::sqrt(roots_[i]));
  if (kernel_prior_) kernel_ = kernel_slopes_ = Matrix(layer_.count(), layer_.width());
}

Vector Evidence::Start(const WeightPrior& prior) const {
  Vector point(3 + 2 * inputs_ * (tied_ ? 1 : 1 + layer_.count()));
  const Parts<double> parts = Split<double>(point);
  parts.log_alpha = prior.log_alpha;
  std::ranges::fill(parts.gains, -0.5 * std::log(inputs_));
  std::ranges::copy(prior.log_gains, parts.gains.begin());
  Vector logs(layer_.count());
  for (Index k = 0; k < inputs_; ++k) {
    for (Index j = 0; j < layer_.count(); ++j)
      logs[j] = std::max(std::log(layer_.sharpness(k, j)), kSmallestLogSharpness);
    parts.by_input[k] = Sum(logs) / layer_.count();
    for (Index j = 0; j < parts.by_unit.cols(); ++j) {
      parts.by_unit(k, j) = logs[j] - parts.by_input[k];
      parts.centers(k, j) = layer_.centers(k, j);
    }
  }
  return point;
}

void Evidence::MoveTo(const Parts<const double>& point) {
  prior_ = {point.log_alpha, Vector(inputs_)};
  alpha_ = std::exp(point.log_alpha) + kAlphaFloor * row_count_;
  gains_[0] = terms_.intercept ? kInterceptGain : 0;
  for (Index k = 0; k < inputs_; ++k) {
    prior_.log_gains[k] = point.overall_gain + point.gains[k];
    if (terms_.linear) gains_[1 + k] = std::exp(prior_.log_gains[k]);
    for (Index j = 0; j < layer_.count(); ++j) {
      if (!tied_) layer_.centers(k, j) = point.centers(k, j);
      if (training_.hold_widths) continue;
      layer_.sharpness(k, j) =
          tied_ && j > 0
              ? layer_.sharpness(k, 0)
              : std::exp(point.overall + point.by_input[k] + (tied_ ? 0 : point.by_unit(k, j)));
    }
  }
  layer_.Pack();
}

void Evidence::BuildFeatures() {
  const Index units = layer_.count();
  layer_.Forward(powers_, activations_, slopes_);
  for (Index i = 0; i < rows_.rows(); ++i) {
    const double* const h = activations_.Row(i).data();
    double* out = features_.Row(i).data();
    for (Index term = 0; term < unit_features_ / units; ++term) {
      out = std::transform(
          h, h + units, out,
          [factor = roots_[i] * powers_(i, term)](double value) { return factor * value; });
    }
    for (Index k = 0; k < std::ssize(gains_); ++k) out[k] = roots_[i] * gains_[k] * powers_(i, k);
  }
}

bool Evidence::BuildPenalty() {
  const Index size = features_.cols();
  const Index units = layer_.count();
  penalty_ = Matrix(size, size);
  if (kernel_prior_) {
    layer_.Forward(center_powers_, kernel_, kernel_slopes_);
    Copy(kernel_.Cols(0, units), penalty_.Rows(0, units).Cols(0, units));
  }
  for (Index j = 0; j < size; ++j) penalty_(j, j) += kernel_prior_ && j < units ? kJitter : 1;
  penalty_factor_ = penalty_;
  return !kernel_prior_ || linalg::Cholesky(training_.context, penalty_factor_);
}

bool Evidence::Solve() {
  factor_ = penalty_;
  Scale(factor_.flat(), alpha_);
  linalg::AddGram(Transpose(features_), factor_);
  // Rounding in the Gram matrix must not outweigh the jitter of a nearly singular kernel.
  for (Index j = 0; kernel_prior_ && j < factor_.rows(); ++j) factor_(j, j) *= 1 + 1e-14;
  if (!linalg::Cholesky(training_.context, factor_)) return false;
  weights_ = Product(Transpose(targets_), features_);
  linalg::SolveCholesky(factor_, weights_);
  return true;
}

double Evidence::operator()(std::span<const double> point, std::span<double> gradient) {
  training_.context.Poll();
  MoveTo(Split(point));
  BuildFeatures();
  if (!BuildPenalty() || !Solve()) return kInfinity;

  Matrix errors = targets_;
  AddProduct(features_, Transpose(weights_), errors, -1);
  const double size = Dot(Product(weights_, penalty_).flat(), weights_.flat());
  const double misfit =
      Dot(errors.flat(), errors.flat()) + alpha_ * size + kErrorFloor * row_count_;
  // One-hot targets add up to one, so they hold one output's worth less than it seems.
  const double outputs =
      std::max<Index>(1, targets_.cols() - (training_.loss.link() == Link::kSoftmax ? 1 : 0));
  const double value = row_count_ * std::log(misfit) + LogDeterminant(factor_) -
                       LogDeterminant(penalty_factor_) - factor_.rows() * std::log(alpha_);

  if (gradient.empty()) {
    Vector unwanted(point.size());
    return outputs * value / 2 + AddPriors(Split(point), Split<double>(unwanted));
  }
  std::ranges::fill(gradient, 0.0);
  Differentiate(Split(gradient), errors, row_count_ / misfit);
  Scale(gradient, outputs);
  return outputs * value / 2 + AddPriors(Split(point), Split(gradient));
}

// The weights are at a minimum, so their own change adds nothing to the gradient.
void Evidence::Differentiate(const Parts<double>& gradient, MatrixView errors, double scale) {
  const Index units = layer_.count();
  const Matrix inverse = linalg::InverseFromCholesky(factor_);
  Matrix by_feature = Product(features_, inverse);
  AddProduct(errors, weights_, by_feature, -scale);
  Matrix by_penalty = inverse;  // Twice the derivative by alpha K, but for log det(alpha K).
  AddProduct(Transpose(weights_), weights_, by_penalty, scale);
  gradient.log_alpha = std::exp(prior_.log_alpha) *
                       (Dot(by_penalty.flat(), penalty_.flat()) - factor_.rows() / alpha_) / 2;

  Matrix by_activation(rows_.rows(), layer_.width());
  for (Index i = 0; i < rows_.rows(); ++i) {
    for (Index term = 0; term < unit_features_ / units; ++term) {
      AddScaled(roots_[i] * powers_(i, term), by_feature.Row(i).subspan(term * units, units),
                by_activation.Row(i));
    }
    for (Index k = 1; k < std::ssize(gains_); ++k)
      gradient.gains[k - 1] += by_feature(i, unit_features_ + k) * features_(i, unit_features_ + k);
  }
  gradient.overall_gain = Sum(gradient.gains);

  Matrix moments(1 + 2 * inputs_, layer_.width());
  layer_.Backward(powers_, activations_, slopes_, by_activation, moments);
  if (kernel_prior_) {
    const Matrix kernel_inverse = linalg::InverseFromCholesky(penalty_factor_);
    Matrix by_kernel(units, layer_.width());
    for (Index j = 0; j < units; ++j) {
      AddScaled(alpha_ / 2, by_penalty.Row(j).first(units), by_kernel.Row(j));
      AddScaled(-0.5, kernel_inverse.Row(j).first(units), by_kernel.Row(j));
    }
    layer_.Backward(center_powers_, kernel_, kernel_slopes_, by_kernel, moments);
  }
  layer_.Finish(moments);
  for (Index k = 0; k < inputs_; ++k) {
    for (Index j = 0; j < units; ++j) {
      const double by_log =
          training_.hold_widths ? 0 : moments(1 + inputs_ + k, j) * layer_.sharpness(k, j);
      gradient.by_input[k] += by_log;
      if (tied_) continue;
      gradient.by_unit(k, j) = by_log;
      gradient.centers(k, j) = moments(1 + k, j);
    }
  }
  gradient.overall = Sum(gradient.by_input);
}

double Evidence::AddPriors(const Parts<const double>& point, const Parts<double>& gradient) const {
  double cost = Cohesion(point.gains, gradient.gains,
                         kGainSpread * std::min(1.0, row_count_ / (8.0 * inputs_)));
  if (!training_.hold_widths)
    cost +=
        Cohesion(point.by_input, gradient.by_input, tied_ ? kTiedInputSpread : kFreeInputSpread);
  for (Index k = 0; !tied_ && k < inputs_; ++k) {
    if (!training_.hold_widths)
      cost += Cohesion(point.by_unit.Row(k), gradient.by_unit.Row(k), kUnitSpread);
    cost += Cohesion(point.centers.Row(k), gradient.centers.Row(k), kCenterSpread);
  }
  return cost;
}

void Evidence::SolveUnderLoss() {
  const double alpha = alpha_ / training_.loss.ridge_ratio();
  const double share =
      training_.loss.of_classes() ? 1 : 0.5;  // Of the loss, that the residuals belong to.
  // The search runs on weights times the Cholesky factor, where the problem is nearly round.
  const auto unwhiten = [&](std::span<const double> point) {
    std::ranges::copy(point, weights_.data());
    linalg::SolveLower(factor_, weights_, true);
  };
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    training_.context.Poll();
    unwhiten(point);
    Matrix errors = Product(features_, Transpose(weights_));
    Matrix slope = Product(weights_, penalty_);
    Scale(slope.flat(), alpha);
    double loss = Dot(slope.flat(), weights_.flat()) / 2;
    for (Index i = 0; i < rows_.rows(); ++i) {
      const std::span<double> row = errors.Row(i);
      Scale(row, 1 / roots_[i]);
      loss += share * rows_.weights[i] * training_.loss.Evaluate(row, rows_.targets.Row(i)).value;
      Scale(row, roots_[i]);
    }
    AddProduct(Transpose(errors), features_, slope);
    linalg::SolveLower(factor_, slope);
    std::ranges::copy(slope.flat(), gradient.begin());
    return loss;
  };
  unwhiten(linalg::Minimize(objective, Vector(weights_.flat().size()), 60, 0.02,
                            [&] { return training_.context.OutOfTime(); }));
}

Network Evidence::ToNetwork() const {
  const Units units = layer_.ToUnits();
  Matrix coefficients(weights_.rows(), Design::SizeOf(units.count(), inputs_, terms_));
  Copy(weights_.Cols(0, unit_features_), coefficients.Cols(0, unit_features_));
  Vector intercept(weights_.rows());
  for (Index o = 0; o < weights_.rows(); ++o) {
    intercept[o] = gains_[0] * weights_(o, unit_features_);
    for (Index k = 1; k < std::ssize(gains_); ++k)
      coefficients(o, unit_features_ + k - 1) = gains_[k] * weights_(o, unit_features_ + k);
  }
  return {units, Design(units, terms_).Unpack(coefficients, std::move(intercept))};
}

}  // namespace rbfnet
