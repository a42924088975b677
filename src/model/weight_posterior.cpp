#include "core/moments.h"
#include "linalg/dense.h"
#include "network/trainable_layer.h"
#include "rbfnet/model/trust.h"
#include "solvers/design.h"

namespace rbfnet {
namespace {

// A few features show where the data is thin as well as many do, and keep the model small.
constexpr Index kMostFeatureUnits = 64;
constexpr Index kMostLinearInputs = 32;
constexpr Index kMostJudges = 1000;

// A row for each point: the units, the inputs if they are few, and a constant.
Matrix FeaturesAt(const Units& units, MatrixView inputs) {
  const Design design(units, {.linear = units.inputs() <= kMostLinearInputs});
  return SideBySide(design.Rows(Context({.threads = 1}), inputs), Matrix(inputs.rows(), 1, 1));
}

Vector Leverages(MatrixView factor, Matrix features) {
  linalg::SolveLower(factor, features);
  Vector leverages(features.rows());
  for (Index i = 0; i < features.rows(); ++i) leverages[i] = Dot(features.Row(i), features.Row(i));
  return leverages;
}

// Noise differs from row to row, so what a row's error shares with its neighbour's is a part of the
// function that the network misses. In many dimensions no row has a near neighbour.
double SharedWithNeighbors(MatrixView inputs, std::span<const double> errors) {
  constexpr Index kMostInputs = 12;
  if (inputs.cols() > kMostInputs || inputs.rows() < 2) return 0;
  // For so few rows, meeting them all is quicker than a tree.
  const Matrix columns = PaddedTranspose<double>(inputs);
  Matrix squares(1, columns.cols());
  Vector products(inputs.rows());
  for (Index i = 0; i < inputs.rows(); ++i) {
    kernels::BestForSites().gaps(inputs.Rows(i, 1), columns, squares);
    squares(0, i) = kInfinity;
    products[i] = errors[i] * errors[ArgMin(squares.flat().first(inputs.rows()))];
  }
  const Moments shared = MomentsOf(products, Vector(products.size(), 1));
  return shared.mean > 3 * shared.deviation / std::sqrt(inputs.rows()) ? shared.mean : 0;
}

}  // namespace

Index WeightPosterior::FeatureCount(const Units& units) {
  return units.count() + (units.inputs() <= kMostLinearInputs ? units.inputs() : 0) + 1;
}

WeightPosterior WeightPosterior::Fit(const Context& context, const Network& network,
                                     const Sample& rows, Index row_count, const Errors& errors) {
  std::vector<Index> chosen = Iota(std::min(network.units().count(), kMostFeatureUnits));
  for (Index& unit : chosen) unit = unit * network.units().count() / std::ssize(chosen);
  WeightPosterior posterior{network.units().Take(chosen), {}, {}, {}};
  const Sample some = rows.Head(kMostJudges);
  const Matrix features = FeaturesAt(posterior.units, some.inputs);
  Matrix weighed = features;
  const double total = Sum(some.weights);
  for (Index i = 0; i < some.rows(); ++i) Scale(weighed.Row(i), some.weights[i] / total);
  Matrix& factor = posterior.factor = linalg::Product(linalg::Transpose(weighed), features);
  // A weak prior keeps a unit that the rows barely reach from an endless variance.
  for (Index f = 0; f < factor.rows(); ++f) factor(f, f) += 1e-9 * factor(f, f) + 1e-2 / row_count;
  if (!linalg::Cholesky(context, factor) || !AllFinite(factor)) {
    Fill(factor, 0);
    for (Index f = 0; f < factor.rows(); ++f) factor(f, f) = 1;
  }
  const double freedom = std::max(Dot(Leverages(factor, features), some.weights) / total, 1e-9);

  for (Index o = 0; o < network.outputs(); ++o) {
    std::vector<Index> judges = Iota(errors.held_out.rows());
    std::erase_if(judges, [&](Index i) { return std::isnan(errors.held_out(i, o)); });
    const Matrix held_out = TakeRows(errors.held_out.Cols(o, 1), judges);
    const Matrix fitted = TakeRows(errors.fitted.Cols(o, 1), judges);
    const double count = std::max<double>(judges.size(), 1);
    const double error = judges.empty() ? 1 : Dot(held_out.flat(), held_out.flat()) / count;
    // Fitting lowers the error on its own rows by as much as it raises that on new ones.
    const double optimism = error - Dot(fitted.flat(), fitted.flat()) / count;
    const double variance = std::max(optimism / 2, error * freedom / (row_count + freedom));
    const double misfit =
        errors.noises.empty()
            ? SharedWithNeighbors(TakeRows(errors.inputs, judges), held_out.flat())
            : error - Square(errors.noises[o]);
    posterior.scales.push_back(variance / freedom);
    posterior.misfits.push_back(std::max(misfit - variance, 0.0));
  }
  return posterior;
}

// Far from every unit the features vanish, and the weights' doubt with them. There the function is
// as uncertain as the targets are varied.
Matrix WeightPosterior::Variances(const Coverage& coverage, MatrixView inputs) const {
  const Vector leverages = Leverages(factor, FeaturesAt(units, inputs));
  const Vector remoteness = coverage.Remoteness(inputs);
  Matrix variances(inputs.rows(), std::ssize(scales));
  for (Index i = 0; i < inputs.rows(); ++i) {
    const double beyond = Square(std::max(remoteness[i] - 1, 0.0) * coverage.radius);
    for (Index o = 0; o < variances.cols(); ++o) {
      variances(i, o) =
          misfits[o] + std::fmin(scales[o] * leverages[i], 1 + beyond) - std::expm1(-beyond);
    }
  }
  return variances;
}

}  // namespace rbfnet
