#include "optimize/patch_cost.h"

#include <numbers>

#include "network/spike_covariance.h"
#include "network/trainable_layer.h"
#include "optimize/sweep.h"

namespace rbfnet {
namespace {

// The prior on a patch's amplitude, as a share of its rows.
constexpr double kAmplitudeTrust = 0.02;

constexpr double kLeastError = 1e-9;

// The derivative of the cost by K is a matrix of pulls. With a = inverse(K) y, the evidence pulls
// by (inverse(K) - gain a a') / 2. All of K is kept as a share of the spikes' height.
template <class T>
class Patch {
 public:
  Patch(const SpikePrior& prior, const Sample& rows) : prior_(prior), rows_(rows) {}

  std::optional<PatchCost> Evaluate(double evidence_share) {
    FillMatrix();
    const std::optional<double> log_determinant = Sweep<T>(matrix_, size_);
    if (!log_determinant) return {};
    double fit = 0;  // y' inverse(K) y, for each output.
    for (Index n = size_; n < matrix_.rows(); ++n) fit -= matrix_(n, n) / (height_ * outputs_);
    const double misfit = kAmplitudeTrust + fit / size_;
    const double gain = (1 + kAmplitudeTrust) / misfit;
    const LeftOut left_out = LeaveEachOut();
    const double error = left_out.square / size_;

    double leverage = 1;
    for (Index i = 0; i < size_; ++i) leverage += matrix_(i, i) * NoiseOf(i) / size_;

    const View<T> pulls = matrix_.Rows(0, size_);
    AddLowerGram<T>(matrix_.Rows(size_, outputs_), gain / (height_ * outputs_), pulls);
    for (T& value : matrix_.flat()) value *= static_cast<T>(evidence_share);
    const double by_square = (1 - evidence_share) / (error + kLeastError);
    AddLowerGram<T>(left_out.raising, -by_square, pulls);
    AddLowerGram<T>(left_out.lowering, by_square, pulls);

    SpikePrior by_log{ByShape(), 0, 0};
    for (Index i = 0; i < size_; ++i) by_log.noise -= pulls(i, i) * NoiseOf(i) / 2;
    // Scaling every part scales K, whose derivative is known. The slope has what is left of it.
    by_log.slope =
        evidence_share * (size_ - gain * fit) / 2 - by_log.noise - Sum(by_log.shape.heights);
    const double surprise =
        *log_determinant / size_ + std::log(height_) + (1 + kAmplitudeTrust) * std::log(misfit);
    return PatchCost{size_ * std::lerp(std::log(error + kLeastError), surprise, evidence_share) / 2,
                     error, leverage, std::move(by_log)};
  }

 private:
  using Pairs = kernels::SpikePairs<T>;

  static View<T> Strip(BasicMatrix<T>& values, Index first, const Pairs& pairs) {
    return values.Rows(first, pairs.rows.rows()).Cols(0, pairs.columns.cols());
  }

  double NoiseOf(Index row) const { return prior_.noise / (height_ * rows_.weights[row]); }

  void FillMatrix() {
    spikes_.ForEachStrip(rows_.inputs, [&](Index first, const Pairs& pairs) {
      kernels::Best<T>().spikes(pairs, Strip(sums_, first, pairs), Strip(second_, first, pairs));
    });
    for (Index i = 0; i < size_; ++i) {
      std::copy_n(&sums_(i, 0), i + 1, &matrix_(i, 0));
      matrix_(i, i) += static_cast<T>(NoiseOf(i));
      for (Index o = 0; o < outputs_; ++o)
        matrix_(size_ + o, i) = static_cast<T>(rows_.targets(i, o));
    }
    AddLowerGram<T>(PaddedTranspose<T>(rows_.inputs), prior_.slope / height_,
                    matrix_.Rows(0, size_));
  }

  // The sum of the square errors. Its derivative by K is the Gram matrix of the `raising` rows,
  // less that of the `lowering` ones.
  struct LeftOut {
    double square = 0;
    BasicMatrix<T> raising;
    BasicMatrix<T> lowering;
  };

  // A row's error is e = a / d, where d is its diagonal entry in inverse(K). With
  // b = inverse(K) (weight e / d), the derivative is
  //
  //   inverse(K) diag(2 weight e^2 / d) inverse(K) - (a b' + b a')
  //
  // and the last part is half of (a + b)^2 - (a - b)^2, best taken with a and b of one length.
  LeftOut LeaveEachOut() const {
    LeftOut result{0, {size_ + outputs_, stride_}, {outputs_, stride_}};
    const View<T> inverse = result.raising.Rows(0, size_);
    for (Index i = 0; i < size_; ++i) {
      for (Index j = 0; j <= i; ++j) inverse(i, j) = inverse(j, i) = -matrix_(i, j);
    }
    const View<const T> a = matrix_.Rows(size_, outputs_).Cols(0, size_);
    BasicMatrix<T> ratios(outputs_, size_);
    Vector squares(size_);
    for (Index o = 0; o < outputs_; ++o) {
      for (Index i = 0; i < size_; ++i) {
        const double error = a(o, i) / inverse(i, i);
        squares[i] += rows_.weights[i] * Square(error);
        ratios(o, i) = static_cast<T>(rows_.weights[i] * error / inverse(i, i));
      }
    }
    result.square = Sum(squares);
    const View<T> b = result.lowering;
    kernels::Best<T>().multiply(ratios, inverse, b, kernels::Mode::kAssign);
    for (Index o = 0; o < outputs_; ++o) {
      const double balance = std::sqrt(Length(b.Row(o)) / Length(a.Row(o)));
      for (Index i = 0; i < size_; ++i) {
        const double first = a(o, i) * balance / std::numbers::sqrt2;
        const double second = b(o, i) / (balance * std::numbers::sqrt2);
        result.raising(size_ + o, i) = static_cast<T>(first - second);
        result.lowering(o, i) = static_cast<T>(first + second);
      }
    }
    for (Index i = 0; i < size_; ++i) {
      const auto factor = static_cast<T>(std::sqrt(2 * squares[i] / inverse(i, i)));
      for (T& value : inverse.Row(i)) value *= factor;
    }
    return result;
  }

  // Never zero.
  static double Length(std::span<const T> values) {
    return std::sqrt(
        std::transform_reduce(values.begin(), values.end(), 1e-60, std::plus<>(), Square<double>));
  }

  // The matrix holds minus twice the pulls, so that a pair stands for its mirror image too.
  SpikeShape ByShape() {
    SpikeShape by_log{Matrix(kSpikeScales, rows_.inputs.cols()), Vector(kSpikeScales)};
    Matrix moments(kSpikeScales, std::ssize(spikes_.axes()));
    spikes_.ForEachStrip(rows_.inputs, [&](Index first, const Pairs& pairs) {
      for (Index i = first; i < first + pairs.rows.rows(); ++i) {
        const std::span<T> wide = sums_.Row(i).first(pairs.columns.cols());
        const std::span<T> narrow = second_.Row(i).first(wide.size());
        const std::span<const T> pulls = matrix_.Row(i);
        for (Index j = 0; j <= i; ++j) {
          wide[j] = (wide[j] - narrow[j]) * pulls[j];
          narrow[j] *= pulls[j];
        }
        for (Index s = 0; const std::span<T> values : {wide, narrow}) {
          std::ranges::fill(values.subspan(i + 1), 0);
          by_log.heights[s++] -= std::reduce(values.begin(), values.begin() + i, values[i] / 2);
        }
      }
      kernels::Best<T>().spike_moments(pairs, Strip(sums_, first, pairs),
                                       Strip(second_, first, pairs), moments);
    });
    for (Index s = 0; s < kSpikeScales; ++s) {
      for (Index n = 0; const Index k : spikes_.axes())
        by_log.rates(s, k) = prior_.shape.rates(s, k) * moments(s, n++);
    }
    return by_log;
  }

  const SpikePrior& prior_;
  const Sample& rows_;
  Index size_ = rows_.rows();
  Index outputs_ = rows_.targets.cols();
  SpikeCovariance<T> spikes_{prior_.shape};
  double height_ = spikes_.height();

  // An odd count of cache lines in a row keeps a column from falling into a few cache sets.
  Index stride_ =
      (2 * (CeilDiv(size_ + outputs_, kernels::kLanes<T>) / 2) + 1) * kernels::kLanes<T>;
  BasicMatrix<T> matrix_{size_ + outputs_, stride_};  // K, with the targets under it.
  BasicMatrix<T> sums_{size_, stride_};               // Of both scales.
  BasicMatrix<T> second_{size_, stride_};
};

}  // namespace

template <class T>
std::optional<PatchCost> CostOfPatch(const SpikePrior& prior, const Sample& patch,
                                     double evidence_share) {
  return Patch<T>(prior, patch).Evaluate(evidence_share);
}

template std::optional<PatchCost> CostOfPatch<float>(const SpikePrior&, const Sample&, double);
template std::optional<PatchCost> CostOfPatch<double>(const SpikePrior&, const Sample&, double);

}  // namespace rbfnet
