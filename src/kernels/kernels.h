// The inner loops, compiled for each instruction set and chosen at run time.
//
// Vectors run along the rows of a view. A view marked "padded" has a multiple
// of kLanes columns, so that no kernel needs a scalar tail.
#pragma once

#include <string_view>
#include <vector>

#include "core/numeric.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet::kernels {

template <class T>
inline constexpr Index kLanes = kAlignment / sizeof(T);

template <class T>
constexpr Index Padded(Index count) {
  return kLanes<T> * CeilDiv(count, kLanes<T>);
}

enum class Mode { kAssign, kAdd };

template <class T>
struct AdamStep {
  T rate;  ///< Includes the correction for the bias of both averages.
  T mean_decay;
  T square_decay;
  T shrink;  ///< Each value is multiplied by this: weight decay.
  T lasso;   ///< This times each value's sign is added to its gradient: L1.
  T ridge;   ///< This times each value is added to its gradient: L2.
  T cut;     ///< Values smaller than this become zero.
};

/// kLanes interpolation systems, with the lanes of each entry side by side. Each asks which weights
/// on its sites' values best answer some queries, such as the value or a slope at one place.
template <class T>
struct LocalSystems {
  Index sites;
  Index terms;
  Index queries;
  T* matrix;       ///< The kernel's packed lower triangle. Destroyed.
  T* polynomials;  ///< Each term at each site. Destroyed.
  T* kernels;      ///< Each query's answer for the kernel of each site. Destroyed.
  T* moments;      ///< Each query's answer for each term.
  T* work;         ///< An entry for each site.
  T* weights;      ///< For each query, one on each site.
  T* variances;  ///< The kernel's quadratic form on (last query - weights), less that query's own.
  T* healths;    ///< Near zero or NaN if the system is singular, or not definite.
};

/// Two sets of points that act on each other: each sum gains the other set's weights times phi.
struct Pairs {
  MatrixView rows;     ///< A row for each point.
  MatrixView columns;  ///< A padded column for each point.
  const double* row_weights;
  const double* column_weights;  ///< Zero in the padding.
  double* row_sums;              ///< Null if they are not wanted.
  double* column_sums;
};

/// Pairs of points under the two scales of spikes in training. An axis has a gap |a - b| if it is a
/// number, and 0 or 1 if it is a code. A scale's value is 2^(log_height - sum_k rate_k gap_k).
template <class T>
struct SpikePairs {
  View<const T> rows;     ///< A row for each point: numbers, and then codes.
  View<const T> columns;  ///< A padded column for each point.
  Index numbers;
  View<const T> scales;  ///< A row for each: its rates, and then its log height, of at most zero.
};

template <class T>
struct Kernels {
  using In = View<const T>;
  using Out = View<T>;

  /// c = a b, with b and c padded.
  void (*multiply)(In a, In b, Out c, Mode mode);
  /// c = a' b, with b and c padded.
  void (*multiply_transposed)(In a, In b, Out c, Mode mode);
  /// c = a b', with a and b padded.
  void (*dot_rows)(In a, In b, Out c);

  /// squares(j, i) = sum_k (scales(j, k) points(k, i) - offsets(j, k))^2, with
  /// points and squares padded.
  void (*distances)(In scales, In offsets, In points, Out squares);
  /// For each column of the padded `points`, the nearest row of `centers` and
  /// the squared distances to it and, unless null, to the second nearest.
  void (*nearest)(In centers, In points, int* index, T* first, T* second);

  /// Replaces each padded r^2 with phi(r), and writes d phi / d r^2 unless
  /// `slopes` is empty. If `shifts` holds a squared distance for each column,
  /// an exponential basis is divided by its decay at that distance, which
  /// normalization cancels.
  void (*activate)(Basis basis, Out values, Out slopes, const T* shifts);
  /// The same where each row holds all the units for one point, normalized if
  /// asked; `slopes` are then divided by the same sum.
  void (*activate_rows)(Basis basis, bool normalize, Out values, Out slopes);
  /// Turns derivatives by those activations into derivatives by r^2.
  void (*backpropagate)(bool normalize, In activations, In slopes, Out derivatives);

  /// One step of Adam (Kingma and Ba 2015) on padded arrays. `gains`, unless empty, scale each
  /// rate.
  void (*adam)(const AdamStep<T>& step, In gradient, In gains, Out mean, Out square, Out values);

  /// Writes the sum of both scales' values and, unless it is empty, the `second` scale's alone.
  void (*spikes)(const SpikePairs<T>& pairs, Out sums, Out second);
  /// Adds to moments(s, k) the sum over the pairs of their gap along k times the pull of scale s.
  void (*spike_moments)(const SpikePairs<T>& pairs, In first_pulls, In second_pulls,
                        MutableView moments);

  // These four work on padded rows.

  /// 1 / (1 + exp(-slope (value - center))), in place if need be.
  void (*logistic)(In values, T center, T slope, T if_nan, Out degrees);
  /// values *= factors, which are not negative. A product under 1e-7 becomes zero.
  void (*multiply_degrees)(In factors, Out values);
  /// With those degrees in its first row, writes two rows of `slopes`: the derivatives of a
  /// `firing` that has them as a factor, by a shift of the logit and by the log of the slope.
  void (*gate_slopes)(In values, T center, T slope, In firing, Out slopes);
  /// Adds each row to the row of `sums` that its bin names.
  void (*add_to_bins)(In rows, const std::uint8_t* bins, Out sums);
};

/// Their products are independent, so each hides the others' latency.
inline constexpr int kNodesAtOnce = 4;

/// One unit's memberships, with a row for each column that it looks at.
struct ProductGame {
  MatrixView own;         ///< A column for each row to explain.
  MatrixView others;      ///< A padded column for each row of the background.
  const double* weights;  ///< Of those, with zero in the padding.
  MatrixView quadrature;  ///< A row of nodes, and one of their weights; a multiple of kNodesAtOnce.
  double* work;           ///< For each column, 1 + kNodesAtOnce sets of lanes.
};

/// Interpolation's own, which never run in float32.
struct SiteKernels {
  /// `distances` with all scales one and the offsets as `centers`.
  void (*gaps)(MatrixView centers, MatrixView points, MutableView squares);

  void (*sum_pairs)(Basis basis, const Pairs& pairs);
  /// Adds to each row of `sums` the derivative along one axis, of up to three, of the weighted sum
  /// over the `centers` at the padded `points`.
  void (*sum_slopes)(Basis basis, MatrixView centers, const double* weights, MatrixView points,
                     MutableView sums);

  /// Replaces each padded r^2 with the second derivative of phi by it. At a centre that is zero,
  /// or NaN if the curvature there is infinite.
  void (*bend)(Basis basis, MutableView squares);
  /// sums(j, i) += factor radial(j, i) times point i's gap from centre j along each of the `axes`.
  void (*add_term)(double factor, MatrixView radial, MatrixView centers, MatrixView points,
                   std::span<const int> axes, MutableView sums);

  /// The packed triangle of squared distances in each lane. `points` has a row for each coordinate.
  void (*lane_distances)(MatrixView points, double* squares);
  void (*solve_local)(const LocalSystems<double>& systems);
};

/// Spikes meet their centres so many at a time.
inline constexpr Index kSpikeChunk = 64;

/// `points` has a row for each point and `centers` a column for each of a chunk. Both hold numbers,
/// then codes, and last a factor.
struct SpikeKernels {
  /// The product of both factors, the smaller of each two numbers, and the `mismatches` of the
  /// codes that differ. A result whose square would be denormal is flushed to zero.
  void (*activate)(MatrixView points, MatrixView centers, std::span<const double> mismatches,
                   MutableView values, Mode mode);

  /// Adds to sums(i, k) the pulls of the centres under point i along k. Those over it are taken
  /// away for a number, and added for a code.
  void (*sum_by_side)(MatrixView points, MatrixView centers, Index numbers, MatrixView pulls,
                      MutableView sums);
};

struct Target {
  std::string_view name;
  Kernels<float> single;
  Kernels<double> full;
  SiteKernels sites;
  SpikeKernels spikes;

  /// Writes each column's Shapley value, with a row for each row that is explained.
  void (*product_shares)(const ProductGame& game, MutableView shares);
};

/// The instruction sets that this processor runs, best first.
const std::vector<Target>& SupportedTargets();

template <class T = double>
const Kernels<T>& Best() {
  if constexpr (std::is_same_v<T, float>) {
    return SupportedTargets().front().single;
  } else {
    return SupportedTargets().front().full;
  }
}

inline const SiteKernels& BestForSites() { return SupportedTargets().front().sites; }
inline const SpikeKernels& BestForSpikes() { return SupportedTargets().front().spikes; }

}  // namespace rbfnet::kernels
