// Least squares on a subset of the rows as centres.
//
// Neighbouring centres give nearly the same feature, and the normal equations square that weakness,
// which float32 could not bear. So each centre's feature is taken less that of its parent: the most
// similar centre before it. The features span the same functions, but are small and distinct.
#include <map>

#include "core/fail.h"
#include "linalg/dense.h"
#include "network/spike_covariance.h"
#include "solvers/spike_solver.h"

namespace rbfnet {
namespace {

constexpr Index kSpikeBlockRows = 512;
constexpr Index kNoParent = -1;

// For each row, the problems that have it.
std::vector<std::vector<Index>> ProblemsOfRows(Index rows, std::span<const SpikeProblem> problems) {
  std::vector<std::vector<Index>> problems_of(rows);
  for (Index p = 0; p < std::ssize(problems); ++p) {
    for (const Index row : problems[p].rows) problems_of[row].push_back(p);
  }
  return problems_of;
}

template <class T>
class SpikeRegression {
 public:
  SpikeRegression(const Context& context, const SpikePrior& prior, const Sample& rows,
                  std::span<const SpikeProblem> problems, std::span<const Index> chosen)
      : context_(context),
        prior_(prior),
        rows_(rows),
        problems_(problems),
        chosen_(chosen),
        problems_of_(ProblemsOfRows(rows.rows(), problems)) {
    SetPenalty();
    std::map<std::vector<Index>, std::vector<Index>> sets;
    for (Index row = 0; row < rows.rows(); ++row) sets[problems_of_[row]].push_back(row);
    for (const auto& [sharers, shared] : sets) {
      ForEachPiece(std::ssize(shared), kSpikeBlockRows, [&](Index first, Index count) {
        AddRows(std::span(shared).subspan(first, count), sharers);
      });
    }
  }

  // Empty if T is too coarse.
  std::vector<SpikeSolution> SolveAll() {
    std::vector<SpikeSolution> solutions;
    for (Index p = 0; p < std::ssize(problems_); ++p) {
      std::optional<SpikeSolution> solution = Solve(p);
      if (!solution) return {};
      solutions.push_back(std::move(*solution));
    }
    return solutions;
  }

 private:
  std::optional<SpikeSolution> Solve(Index problem) {
    std::vector<Index> own = Iota(size_);
    std::erase_if(own, [&](Index j) {
      return j < centers_.rows() && !std::ranges::contains(problems_of_[chosen_[j]], problem);
    });
    const View<T> factor(room_.data(), std::ssize(own), std::ssize(own));
    if (!Factor(problem, own, factor)) return {};
    BasicMatrix<T> solved(moments_[problem].rows(), factor.cols());
    for (Index o = 0; o < solved.rows(); ++o) {
      for (Index n = 0; n < solved.cols(); ++n) solved(o, n) = moments_[problem](o, own[n]);
    }
    linalg::SolveCholesky<T>(factor, solved);

    Matrix weights(size_, solved.rows());
    for (Index o = 0; o < solved.rows(); ++o) {
      for (Index n = 0; n < solved.cols(); ++n) {
        const Index j = own[n];
        const bool spike = j < centers_.rows();
        const double weight = solved(o, n) / (spike ? covariance_.height() : 1);
        weights(j, o) += weight;
        if (spike && parents_[j] != kNoParent) weights(parents_[j], o) -= weight;
      }
    }
    own.resize(own.size() - centers_.cols());
    return SpikeSolution{{own.empty() ? SpikeShape() : prior_.shape, TakeRows(centers_, own),
                          TakeRows(weights, own)},
                         Transposed(weights.Rows(centers_.rows(), centers_.cols()))};
  }

  // A row for each centre, and a column for each point.
  void Activate(MatrixView points, View<T> values) const {
    const BasicMatrix<T> columns = covariance_.AsColumns(points);
    context_.ParallelRanges(
        centers_.rows(), std::ssize(columns.flat()), [&](Index first, Index count) {
          kernels::Best<T>().spikes(covariance_.Between(center_rows_.Rows(first, count), columns),
                                    values.Rows(first, count).Cols(0, columns.cols()), {});
        });
  }

  // A parent comes before its child, so going backward finds it as it was.
  void SubtractParents(View<T> values) const {
    for (Index j = centers_.rows() - 1; j > 0; --j) {
      if (parents_[j] != kNoParent)
        std::ranges::transform(values.Row(j), values.Row(parents_[j]), values.Row(j).begin(),
                               std::minus<>());
    }
  }

  // A parent must be in every problem that its child is in.
  void ChooseParents(View<const T> similarities) {
    for (Index j = 0; j < centers_.rows(); ++j) {
      T best = 0;
      for (Index i = 0; i < j; ++i) {
        if (similarities(j, i) <= best ||
            !std::ranges::includes(problems_of_[chosen_[i]], problems_of_[chosen_[j]]))
          continue;
        best = similarities(j, i);
        parents_[j] = i;
      }
    }
  }

  void SetPenalty() {
    BasicMatrix<T>& penalty = GramOf(Iota(std::ssize(problems_)));
    Activate(centers_, penalty);
    const View<T> of_spikes = penalty.Rows(0, centers_.rows()).Cols(0, centers_.rows());
    ChooseParents(of_spikes);
    SubtractParents(of_spikes);
    for (Index i = 0; i < centers_.rows(); ++i) {
      const std::span<T> row = of_spikes.Row(i);
      for (Index j = i; j >= 0; --j)
        row[j] = ridge_ * (row[j] - (parents_[j] == kNoParent ? 0 : row[parents_[j]]));
    }
    for (Index k = centers_.rows(); k < size_; ++k)
      penalty(k, k) = static_cast<T>(prior_.noise / prior_.slope);
  }

  BasicMatrix<T>& GramOf(const std::vector<Index>& sharers) {
    return grams_.try_emplace(sharers, size_, kernels::Padded<T>(size_) + kernels::kLanes<T>)
        .first->second;
  }

  void AddRows(std::span<const Index> some, const std::vector<Index>& sharers) {
    context_.Poll();
    const Index count = std::ssize(some);
    const Matrix inputs = TakeRows(rows_.inputs, some);
    const View<T> features = block_.Cols(0, count);
    Activate(inputs, block_);
    SubtractParents(features);
    std::vector<T> roots(count);
    for (Index i = 0; i < count; ++i) {
      roots[i] = static_cast<T>(std::sqrt(rows_.weights[some[i]]));
      for (Index k = 0; k < inputs.cols(); ++k)
        features(centers_.rows() + k, i) = static_cast<T>(inputs(i, k));
    }
    for (Index j = 0; j < size_; ++j) {
      std::ranges::transform(features.Row(j), roots, features.Row(j).begin(), [](T value, T root) {
        constexpr T kTiny = 1e-12F;  // Products of smaller values would be denormal, and slow.
        const T weighted = value * root;
        return std::abs(weighted) < kTiny ? 0 : weighted;
      });
    }
    linalg::AddGram<T>(context_, features, GramOf(sharers));
    for (const Index p : sharers) {
      BasicMatrix<T> targets(moments_[p].rows(), count);
      for (Index i = 0; i < count; ++i) {
        for (Index o = 0; o < targets.rows(); ++o)
          targets(o, i) = roots[i] * static_cast<T>(problems_[p].targets(some[i], o));
      }
      linalg::AddProduct<T>(targets, linalg::Transpose<T>(features), moments_[p]);
    }
  }

  // Rounding and centres that coincide make the sums indefinite, which the least of ridges mends.
  bool Factor(Index problem, std::span<const Index> own, View<T> factor) {
    constexpr double kMostJitter = 2e-4;
    for (; jitter_ < kMostJitter; jitter_ *= 10) {
      for (Index i = 0; i < factor.rows(); ++i) {
        const std::span<T> row = factor.Row(i).first(i + 1);
        std::ranges::fill(row, 0);
        for (const auto& [sharers, gram] : grams_) {
          if (!std::ranges::contains(sharers, problem)) continue;
          const std::span<const T> from = gram.Row(own[i]);
          for (Index j = 0; j <= i; ++j) row[j] += from[own[j]];
        }
        row[i] += jitter_ * (row[i] + 10 * ridge_);
      }
      if (linalg::Cholesky<T>(context_, factor)) return true;
    }
    return false;
  }

  const Context& context_;
  const SpikePrior& prior_;
  const Sample& rows_;
  std::span<const SpikeProblem> problems_;
  std::span<const Index> chosen_;
  std::vector<std::vector<Index>> problems_of_;
  SpikeCovariance<T> covariance_{prior_.shape};
  T ridge_ = static_cast<T>(prior_.noise / covariance_.height());
  T jitter_ = 80 * std::numeric_limits<T>::epsilon();
  Matrix centers_ = TakeRows(rows_.inputs, chosen_);
  BasicMatrix<T> center_rows_ = covariance_.AsRows(centers_);
  std::vector<Index> parents_ = std::vector(centers_.rows(), kNoParent);
  Index size_ = centers_.rows() + centers_.cols();  // The spikes, and then the linear term.

  // The normal equations: of the rows that each set of problems shares, and each one's right side.
  std::map<std::vector<Index>, BasicMatrix<T>> grams_;
  std::vector<BasicMatrix<T>> moments_{problems_.size(),
                                       BasicMatrix<T>(problems_[0].targets.cols(), size_)};

  // The extra columns keep a column from falling into a few cache sets.
  BasicMatrix<T> block_{size_, kSpikeBlockRows + kernels::kLanes<T>};
  BasicMatrix<T> room_{size_, size_};
};

}  // namespace

std::vector<SpikeSolution> SolveSpikesOnCenters(const Context& context, const SpikePrior& prior,
                                                const Sample& rows,
                                                std::span<const SpikeProblem> problems,
                                                std::span<const Index> chosen, Arithmetic least) {
  std::vector<SpikeSolution> solutions;
  if (least == Arithmetic::kSingle)
    solutions = SpikeRegression<float>(context, prior, rows, problems, chosen).SolveAll();
  if (solutions.empty())
    solutions = SpikeRegression<double>(context, prior, rows, problems, chosen).SolveAll();
  if (solutions.empty()) Fail("{}", kUnsolvableSpikes);
  return solutions;
}

}  // namespace rbfnet
