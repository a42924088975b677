#include "solvers/spike_solver.h"

#include <map>
#include <utility>

#include "core/fail.h"
#include "linalg/dense.h"
#include "network/hidden_layer.h"
#include "network/spike_layer.h"

namespace rbfnet {
namespace {

constexpr Index kSpikeBlockRows = 512;

// Writes K(points, centres).
void Covariances(const Context& context, const SpikeLayer& layer, MatrixView points,
                 MutableView result) {
  context.ParallelRanges(points.rows(), layer.cost(), [&](Index first, Index count) {
    Matrix tile(kTileRows, layer.width());
    ForEachPiece(count, kTileRows, [&](Index top, Index rows) {
      layer.Activate(points.Rows(first + top, rows), tile);
      Copy(tile.Rows(0, rows).Cols(0, layer.centers()), result.Rows(first + top, rows));
    });
  });
}

// Centres that coincide make the matrix singular, which the least of ridges mends.
void SolveDefinite(const Context& context, const Matrix& matrix, MutableView rows) {
  for (double jitter = 1e-14; jitter < 1; jitter *= 100) {
    Matrix factor = matrix;
    for (Index j = 0; j < factor.rows(); ++j) factor(j, j) *= 1 + jitter;
    if (linalg::Cholesky(context, factor)) return linalg::SolveCholesky(factor, rows);
  }
  Fail("the weights of the spikes cannot be solved; check for extreme inputs");
}

Matrix TakeColumns(MatrixView matrix, std::span<const Index> columns) {
  Matrix taken(matrix.rows(), std::ssize(columns));
  for (Index i = 0; i < matrix.rows(); ++i)
    std::ranges::transform(columns, taken.Row(i).begin(), [&](Index k) { return matrix(i, k); });
  return taken;
}

// The rows, by which of the problems have them.
std::map<std::vector<Index>, std::vector<Index>> ByProblems(
    Index rows, std::span<const SpikeProblem> problems) {
  std::vector<std::vector<Index>> problems_of(rows);
  for (Index p = 0; p < std::ssize(problems); ++p) {
    for (const Index row : problems[p].rows) problems_of[row].push_back(p);
  }
  std::map<std::vector<Index>, std::vector<Index>> sets;
  for (Index row = 0; row < rows; ++row) {
    if (!problems_of[row].empty()) sets[problems_of[row]].push_back(row);
  }
  return sets;
}

}  // namespace

Network SpikeSolution::AddedTo(const Network& network, MatrixView mixing) const {
  Weights weights = network.weights();
  if (weights.linear.empty()) weights.linear = Matrix(network.outputs(), network.inputs());
  linalg::AddProduct(linalg::Transpose(mixing), linear, weights.linear);
  return {network.units(),
          std::move(weights),
          {spikes.shape, spikes.centers, linalg::Product(spikes.weights, mixing)}};
}

std::vector<SpikeSolution> SolveSpikes(const Context& context, const SpikePrior& prior,
                                       const Sample& rows, std::span<const SpikeProblem> problems) {
  std::vector<SpikeSolution> solutions(problems.size());
  context.ParallelFor(std::ssize(problems), [&](Index p) {
    const std::vector<Index>& own = problems[p].rows;
    Matrix centers = TakeRows(rows.inputs, own);
    Matrix covariance(centers.rows(), centers.rows());
    Covariances(context, {prior.shape, centers}, centers, covariance);
    linalg::AddGram(centers, covariance, prior.slope);
    for (Index i = 0; i < centers.rows(); ++i)
      covariance(i, i) += prior.noise / rows.weights[own[i]];
    Matrix weights = Transposed(TakeRows(problems[p].targets, own));
    SolveDefinite(context, covariance, weights);
    Matrix linear = linalg::Product(weights, centers);
    Scale(linear.flat(), prior.slope);
    solutions[p] = {{prior.shape, std::move(centers), Transposed(weights)}, std::move(linear)};
  });
  return solutions;
}

std::vector<SpikeSolution> SolveSpikes(const Context& context, const SpikePrior& prior,
                                       const Sample& rows, std::span<const SpikeProblem> problems,
                                       std::span<const Index> chosen) {
  const Matrix centers = TakeRows(rows.inputs, chosen);
  const Index count = centers.rows();
  const Index size = count + centers.cols();
  Matrix penalty(size, size);
  const SpikeLayer layer(prior.shape, centers);
  Covariances(context, layer, centers, penalty.Rows(0, count).Cols(0, count));
  for (Index k = count; k < size; ++k) penalty(k, k) = 1 / prior.slope;
  Scale(penalty.flat(), prior.noise);
  std::vector<Matrix> grams(problems.size(), penalty);
  std::vector<Matrix> weights(problems.size(), Matrix(problems[0].targets.cols(), size));

  Matrix gram = std::move(penalty);
  Matrix by_row(kSpikeBlockRows, size);
  Matrix block(size, kSpikeBlockRows + 8);
  for (const auto& [sharers, shared] : ByProblems(rows.rows(), problems)) {
    Fill(gram, 0);
    ForEachPiece(std::ssize(shared), kSpikeBlockRows, [&](Index first, Index length) {
      context.Poll();
      const std::span<const Index> some = std::span(shared).subspan(first, length);
      const Matrix inputs = TakeRows(rows.inputs, some);
      const MutableView features = block.Cols(0, length);
      Covariances(context, layer, inputs, by_row.Rows(0, length).Cols(0, count));
      Copy(inputs, by_row.Rows(0, length).Cols(count, inputs.cols()));
      Vector roots = Take(rows.weights, some);
      for (double& root : roots) root = std::sqrt(root);
      for (Index top = 0; top < length; top += 8) {  // A cache line of rows at a time.
        for (Index j = 0; j < size; ++j) {
          for (Index i = top; i < std::min(top + 8, length); ++i)
            features(j, i) = roots[i] * by_row(i, j);
        }
      }
      linalg::AddGram(context, features, gram);
      for (const Index p : sharers) {
        Matrix targets = TakeRows(problems[p].targets, some);
        for (Index i = 0; i < length; ++i) Scale(targets.Row(i), roots[i]);
        linalg::AddProduct(linalg::Transpose(targets), linalg::Transpose(features), weights[p]);
      }
    });
    for (const Index p : sharers) AddScaled(1, gram.flat(), grams[p].flat());
  }
  std::vector<SpikeSolution> solutions(problems.size());
  context.ParallelFor(std::ssize(problems), [&](Index p) {
    std::vector<Index> own = Iota(size);
    std::erase_if(own, [&](Index j) {
      return j < count && !std::ranges::binary_search(problems[p].rows, chosen[j]);
    });
    Matrix solved = TakeColumns(weights[p], own);
    SolveDefinite(context, TakeColumns(TakeRows(std::exchange(grams[p], {}), own), own), solved);
    own.resize(own.size() - centers.cols());
    solutions[p] = {{own.empty() ? SpikeShape() : prior.shape, TakeRows(centers, own),
                     Transposed(solved.Cols(0, std::ssize(own)))},
                    Matrix(solved.Cols(std::ssize(own), centers.cols()))};
  });
  return solutions;
}

}  // namespace rbfnet
