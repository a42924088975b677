#include "solvers/spike_solver.h"

#include <map>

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

// `fill` writes the lower triangle. Centres that coincide make it singular, which the least of
// ridges mends.
void SolveDefinite(const Context& context, MutableView matrix, const std::function<void()>& fill,
                   MutableView rows) {
  for (int digits = 14; digits > 0; digits -= 2) {
    fill();
    for (Index j = 0; j < matrix.rows(); ++j) matrix(j, j) *= 1 + std::pow(10.0, -digits);
    if (!linalg::Cholesky(context, matrix)) continue;
    linalg::SolveCholesky(matrix, rows);
    return;
  }
  Fail("the weights of the spikes cannot be solved; check for extreme inputs");
}

// The normal equations of rows that the same problems share, on the spikes and the linear term.
struct SharedSums {
  std::vector<Index> problems;
  Matrix gram;
};

// Also adds to each problem's `moments`: its targets times the features.
SharedSums SumRows(const Context& context, const SpikeLayer& layer, const Sample& rows,
                   std::span<const Index> shared, std::span<const SpikeProblem> problems,
                   const std::vector<Index>& sharers, std::span<Matrix> moments) {
  constexpr Index kLine = 8;  // Of the cache, in numbers.
  const Index size = layer.centers() + rows.inputs.cols();
  SharedSums sums{sharers, Matrix(size, size)};
  Matrix by_row(kSpikeBlockRows, size);
  Matrix block(size, kSpikeBlockRows + kLine);
  ForEachPiece(std::ssize(shared), kSpikeBlockRows, [&](Index first, Index length) {
    context.Poll();
    const std::span<const Index> some = shared.subspan(first, length);
    const Matrix inputs = TakeRows(rows.inputs, some);
    Covariances(context, layer, inputs, by_row.Rows(0, length).Cols(0, layer.centers()));
    Copy(inputs, by_row.Rows(0, length).Cols(layer.centers(), inputs.cols()));
    Vector roots = Take(rows.weights, some);
    for (double& root : roots) root = std::sqrt(root);
    const MutableView features = block.Cols(0, length);
    ForEachPiece(length, kLine, [&](Index top, Index count) {
      for (Index j = 0; j < size; ++j) {
        for (Index i = top; i < top + count; ++i) features(j, i) = roots[i] * by_row(i, j);
      }
    });
    linalg::AddGram(context, features, sums.gram);
    for (const Index p : sharers) {
      Matrix targets = TakeRows(problems[p].targets, some);
      for (Index i = 0; i < length; ++i) Scale(targets.Row(i), roots[i]);
      linalg::AddProduct(linalg::Transpose(targets), linalg::Transpose(features), moments[p]);
    }
  });
  return sums;
}

// Adds the lower triangle of some rows and columns of `from`.
void AddPart(MatrixView from, std::span<const Index> part, MutableView to) {
  for (Index i = 0; i < to.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) to(i, j) += from(part[i], part[j]);
  }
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
  std::vector<SpikeSolution> solutions;
  Matrix room(rows.rows(), rows.rows());
  for (const auto& [own, targets] : problems) {
    Matrix centers = TakeRows(rows.inputs, own);
    const MutableView covariance(room.data(), centers.rows(), centers.rows());
    const auto fill = [&] {
      Covariances(context, {prior.shape, centers}, centers, covariance);
      linalg::AddGram(centers, covariance, prior.slope);
      for (Index i = 0; i < centers.rows(); ++i)
        covariance(i, i) += prior.noise / rows.weights[own[i]];
    };
    Matrix weights = Transposed(TakeRows(targets, own));
    SolveDefinite(context, covariance, fill, weights);
    Matrix linear = linalg::Product(weights, centers);
    Scale(linear.flat(), prior.slope);
    solutions.push_back(
        {{prior.shape, std::move(centers), Transposed(weights)}, std::move(linear)});
  }
  return solutions;
}

std::vector<SpikeSolution> SolveSpikes(const Context& context, const SpikePrior& prior,
                                       const Sample& rows, std::span<const SpikeProblem> problems,
                                       std::span<const Index> chosen) {
  const Matrix centers = TakeRows(rows.inputs, chosen);
  const SpikeLayer layer(prior.shape, centers);
  const Index size = centers.rows() + centers.cols();
  std::vector<Matrix> moments(problems.size(), Matrix(problems[0].targets.cols(), size));
  std::vector<SharedSums> sums;
  for (const auto& [sharers, shared] : ByProblems(rows.rows(), problems))
    sums.push_back(SumRows(context, layer, rows, shared, problems, sharers, moments));

  Matrix& penalty = sums.emplace_back(Iota(std::ssize(problems)), Matrix(size, size)).gram;
  Covariances(context, layer, centers, penalty.Cols(0, centers.rows()));
  for (Index k = centers.rows(); k < size; ++k) penalty(k, k) = 1 / prior.slope;
  Scale(penalty.flat(), prior.noise);

  std::vector<SpikeSolution> solutions;
  Matrix room(size, size);
  for (Index p = 0; p < std::ssize(problems); ++p) {
    std::vector<Index> own = Iota(size);
    std::erase_if(own, [&](Index j) {
      return j < centers.rows() && !std::ranges::binary_search(problems[p].rows, chosen[j]);
    });
    const MutableView gram(room.data(), std::ssize(own), std::ssize(own));
    const auto fill = [&] {
      Fill(gram, 0);
      for (const SharedSums& part : sums) {
        if (std::ranges::contains(part.problems, p)) AddPart(part.gram, own, gram);
      }
    };
    Matrix solved = Transposed(TakeRows(Transposed(moments[p]), own));
    SolveDefinite(context, gram, fill, solved);
    own.resize(own.size() - centers.cols());
    solutions.push_back({{own.empty() ? SpikeShape() : prior.shape, TakeRows(centers, own),
                          Transposed(solved.Cols(0, std::ssize(own)))},
                         Matrix(solved.Cols(std::ssize(own), centers.cols()))});
  }
  return solutions;
}

}  // namespace rbfnet
