#include "process/conditioned.h"

namespace rbfnet {
namespace {

// The rows of the trend that is integrated out: a constant, which has no slope.
Matrix ConstantOver(const Probes& runs) {
  Matrix constant(1, runs.size());
  Fill(constant.Cols(0, runs.count()), 1 / std::sqrt(runs.count()));
  return constant;
}

}  // namespace

Conditioned::Conditioned(const Context& context, const Runs& runs, MatrixView features,
                         const Covariance& covariance)
    : runs_(runs),
      covariance_(covariance),
      features_(ScaledFeatures(features)),
      terms_(covariance, runs, runs),
      kernel_(Kernel()),
      system_(context, ConstantOver(runs),
              [&](Index first, MutableView rows) {
                Copy(kernel_.Rows(first, rows.rows()), rows.Cols(0, runs.size()));
              }),
      weights_(runs.values) {
  if (!sound()) return;
  system_.Solve(weights_);
  Matrix rest(runs.values.Cols(0, runs.count()));
  linalg::AddProduct(weights_, kernel_.Cols(0, runs.count()), rest, -1);
  for (Index o = 0; o < rest.rows(); ++o) constants_.push_back(Sum(rest.Row(o)) / runs.count());
}

Matrix Conditioned::ScaledFeatures(MatrixView features) const {
  Matrix scaled(UsedFeatures(features));
  for (Index f = 0; f < scaled.rows(); ++f)
    Scale(scaled.Row(f), std::sqrt(covariance_.trend_variances[f]));
  return scaled;
}

Matrix Conditioned::Kernel() {
  // Rounding moves the eigenvalues by a little less than this share of the diagonal.
  const double nugget = 4 * kEpsilon * runs_.size();
  Matrix kernel(runs_.size(), runs_.size());
  linalg::AddGram(linalg::Transpose(features_), kernel);
  linalg::Symmetrize(kernel);
  terms_.AddTo(kernel);
  for (Index a = 0; a < runs_.size(); ++a) {
    noises_.push_back(a < runs_.count() ? covariance_.noise / runs_.weights[a]
                                        : covariance_.slope_noise * kernel(a, a));
    kernel(a, a) += noises_[a] + nugget * kernel(a, a);
  }
  return kernel;
}

double Conditioned::SumOfSquares(Index output) const {
  return Dot(runs_.values.Row(output), weights_.Row(output)) +
         (repeats() > 0 ? runs_.scatter[output] / covariance_.noise : 0);
}

Vector Conditioned::Amplitudes() const {
  constexpr double kLeast = 1e-30;  // For an output that is constant.
  Vector amplitudes(weights_.rows());
  for (Index o = 0; o < weights_.rows(); ++o)
    amplitudes[o] = std::max(SumOfSquares(o) / std::max<Index>(freedom(), 1), kLeast);
  return amplitudes;
}

double Conditioned::Cost(std::span<const double> amplitudes) const {
  const double log_determinant =
      system_.LogDeterminant() + (repeats() > 0 ? repeats() * std::log(covariance_.noise) : 0);
  double cost = 0;
  for (Index o = 0; o < weights_.rows(); ++o)
    cost += freedom() * std::log(amplitudes[o]) + log_determinant + SumOfSquares(o) / amplitudes[o];
  return cost / 2;
}

// The derivative by K is the sum over the outputs of (P - c c' / a) / 2, for weights c.
Covariance Conditioned::Derivatives(std::span<const double> amplitudes) const {
  const Index outputs = weights_.rows();
  Matrix pulls = system_.Precision();
  Scale(pulls.flat(), outputs / 2.0);
  Matrix scaled = weights_;
  for (Index o = 0; o < outputs; ++o) Scale(scaled.Row(o), 1 / amplitudes[o]);
  linalg::AddProduct(linalg::Transpose(scaled), weights_, pulls, -0.5);

  Covariance derivatives;
  for (Index a = 0; a < runs_.size(); ++a) {
    const bool slope = runs_.observations[a].is_slope();
    (slope ? derivatives.slope_noise : derivatives.noise) += pulls(a, a) * noises_[a];
    if (slope) pulls(a, a) *= 1 + covariance_.slope_noise;
  }
  for (Index o = 0; o < outputs && repeats() > 0; ++o)
    derivatives.noise += (repeats() - runs_.scatter[o] / (covariance_.noise * amplitudes[o])) / 2;
  terms_.Differentiate(pulls, derivatives);
  const Matrix pulled = linalg::Product(features_, pulls);
  for (Index f = 0; f < features_.rows(); ++f)
    derivatives.trend_variances.push_back(Dot(pulled.Row(f), features_.Row(f)));
  return derivatives;
}

Matrix Conditioned::TrendWeights() const {
  return Transposed(ScaledFeatures(linalg::Product(features_, linalg::Transpose(weights_))));
}

Matrix Conditioned::Moments(const Probes& points, MatrixView features) const {
  const Index outputs = weights_.rows();
  const Matrix own = Transposed(ScaledFeatures(features));
  Matrix kernels = linalg::Product(own, features_);
  TermBlocks(covariance_, points, runs_).AddTo(kernels);
  Matrix moments(points.count(), outputs + 1);
  linalg::AddProduct(kernels, linalg::Transpose(weights_), moments.Cols(0, outputs));
  const Vector explained = system_.ExplainedVariances(
      std::move(kernels), Matrix(points.count(), 1, 1 / std::sqrt(runs_.count())));
  for (Index i = 0; i < points.count(); ++i) {
    AddScaled(1, constants_, moments.Row(i));
    moments(i, outputs) =
        std::max(0.0, Sum(covariance_.heights) + Dot(own.Row(i), own.Row(i)) - explained[i]);
  }
  return moments;
}

// A run leaves with its slopes. For that block B, the errors are P_BB^-1 c_B, with the covariance
// P_BB^-1.
Matrix Conditioned::LeftOutMoments() const {
  const Index outputs = weights_.rows();
  const Matrix precision = system_.Precision();
  const Matrix weights = Transposed(weights_);
  std::vector<std::vector<Index>> blocks(runs_.count());
  for (Index a = 0; a < runs_.size(); ++a) blocks[runs_.observations[a].point].push_back(a);
  Matrix moments(runs_.count(), outputs + 1);
  for (Index i = 0; i < runs_.count(); ++i) {
    Matrix of_value(1, std::ssize(blocks[i]));  // The first row of the inverse.
    of_value(0, 0) = 1;
    linalg::Lu(TakeRows(Transposed(TakeRows(precision, blocks[i])), blocks[i])).Solve(of_value);
    const Matrix errors = linalg::Product(of_value, TakeRows(weights, blocks[i]));
    for (Index o = 0; o < outputs; ++o) moments(i, o) = runs_.values(o, i) - errors(0, o);
    moments(i, outputs) = of_value(0, 0);
  }
  return moments;
}

}  // namespace rbfnet
