#include "optimize/minibatch.h"

#include <utility>

#include "optimize/batch_gradient.h"

namespace rbfnet {
namespace {

using Floats = BasicMatrix<float>;

constexpr float kMeanDecay = 0.9F;
constexpr float kSquareDecay = 0.99F;
constexpr Index kJitterRows = 256;
constexpr Index kManyRows = 20'000;

// Late in a descent, a width past a hundred standard deviations becomes infinite.
constexpr float kLeastSharpness = 0.01F;

// A batch is split for the threads by its size alone, so that its sums never depend on them.
constexpr Index kShardRows = 128;
constexpr Index kMinShardCost = 150'000;

Floats ToFloats(MatrixView matrix, double factor = 1) {
  Floats result(matrix.rows(), matrix.cols());
  for (Index i = 0; i < matrix.rows(); ++i) {
    std::ranges::transform(matrix.Row(i), result.Row(i).begin(),
                           [&](double value) { return static_cast<float>(factor * value); });
  }
  return result;
}

// A median gap leaves mostly constant inputs alone.
Floats Jitter(MatrixView inputs, std::span<const Index> chosen, double size, Random& random) {
  Floats noise(size > 0 ? 2 * kJitterRows : 0, std::ssize(chosen));
  Vector gaps(101);
  for (Index k = 0; size > 0 && k < noise.cols(); ++k) {
    for (double& gap : gaps) {
      gap = inputs(random.Below(inputs.rows()), chosen[k]);
      gap = std::abs(gap - inputs(random.Below(inputs.rows()), chosen[k]));
    }
    const double deviation = size * Quantile(gaps, 0.5);
    for (Index i = 0; deviation > 0 && i < noise.rows(); ++i)
      noise(i, k) = static_cast<float>(deviation * random.Normal());
  }
  return noise;
}

Index BatchSize(Index rows) {
  const Index size = rows > 200'000     ? 512
                     : rows > kManyRows ? 256
                                        : 32 * std::clamp<Index>(rows / 512, 1, 4);
  return std::min(size, rows);
}

// Deals out the rows in batches, shuffling them anew for each pass. Many rows move in short runs,
// which spares the cache and the random numbers; their order is random to begin with.
class Deck {
 public:
  explicit Deck(Index rows) : order_(Iota(rows)), next_(rows) {}
  std::span<const Index> Deal(Index count, Random& random) {
    if (next_ + count > std::ssize(order_)) {
      Shuffle(random);
      next_ = 0;
    }
    return std::span(order_).subspan(std::exchange(next_, next_ + count), count);
  }

 private:
  void Shuffle(Random& random) {
    constexpr Index kRun = 16;
    const Index rows = std::ssize(order_);
    if (rows <= kManyRows) {
      random.Shuffle(order_);
      return;
    }
    std::vector<Index> runs = Iota(CeilDiv(rows, kRun));
    random.Shuffle(runs);
    const Index offset = random.Below(kRun);
    for (Index i = 0; i < rows; ++i) {
      const Index row = kRun * runs[i / kRun] + i % kRun + offset;
      order_[i] = row < rows ? row : row - rows;
    }
  }

  std::vector<Index> order_;
  Index next_;
};

// Adam's running averages for one array.
class Averages {
 public:
  explicit Averages(const Floats& like) : mean_(like.rows(), like.cols()), square_(mean_) {}
  void Step(const kernels::AdamStep<float>& step, View<const float> gradient, Floats& values,
            View<const float> gains = {}) {
    kernels::Best<float>().adam(step, gradient, gains, mean_, square_, values);
  }

 private:
  Floats mean_;
  Floats square_;
};

class Optimizer {
 public:
  Optimizer(const Training& training, const MinibatchOptions& options, double penalty_scale,
            TrainableNetwork<float>& network)
      : training_(training),
        options_(options),
        penalty_scale_(penalty_scale),
        network_(network),
        layer_(network.layer) {}

  void Step(BatchGradient<float>& gradient, Index step, double done) {
    const Index inputs = layer_.centers.rows();
    const double rate =
        options_.rate * std::min(1.0, 20 * done) * (1 + std::cos(std::numbers::pi * done)) / 2;
    const double unbiased =
        rate * std::sqrt(1 - std::pow(kSquareDecay, step)) / (1 - std::pow(kMeanDecay, step));
    const kernels::AdamStep<float> plain{
        static_cast<float>(unbiased), kMeanDecay, kSquareDecay, 1, 0, 0, 1e-9F};
    layer_.Finish(gradient.moments);
    if (step % 16 == 1) UpdateGains();
    centers_.Step(plain, gradient.moments.Rows(1, inputs), layer_.centers, center_gains_);

    kernels::AdamStep<float> sparse = plain;
    sparse.lasso = static_cast<float>(options_.sparsity * penalty_scale_);
    if (done > 0.7 && options_.sparsity > 0) sparse.cut = kLeastSharpness;
    if (!training_.hold_widths)
      sharpness_.Step(sparse, gradient.moments.Rows(1 + inputs, inputs), layer_.sharpness,
                      sharpness_gains_);
    if (!training_.hold_widths && options_.cohesion > 0 && step % 4 == 0)
      Cohere(static_cast<float>(4 * rate * options_.cohesion));

    kernels::AdamStep<float> ridged = plain;
    ridged.rate *= static_cast<float>(options_.weight_gain);
    ridged.ridge = static_cast<float>(options_.ridge * penalty_scale_);
    ridged.shrink = static_cast<float>(1 - rate * options_.decay);
    if (!training_.intercept) std::ranges::fill(gradient.affine.Row(0), 0.0F);
    weights_.Step(ridged, gradient.weights, network_.weights);
    affine_.Step(ridged, gradient.affine, network_.affine);
    layer_.Pack();
  }

 private:
  // A narrow unit's centre takes shorter steps, and its sharpness longer ones.
  void UpdateGains() {
    for (std::size_t i = 0; i < center_gains_.flat().size(); ++i) {
      sharpness_gains_.data()[i] = std::clamp(std::abs(layer_.sharpness.data()[i]), 1.0F, 30.0F);
      center_gains_.data()[i] = 1 / sharpness_gains_.data()[i];
    }
  }

  void Cohere(float pull) {
    for (Index k = 0; k < layer_.sharpness.rows(); ++k) {
      const std::span<float> row = layer_.sharpness.Row(k).first(layer_.count());
      for (float& value : row) value = std::abs(value);
      const float mean = std::reduce(row.begin(), row.end()) / row.size();
      for (float& value : row) value += pull * (mean - value);
    }
  }

  const Training& training_;
  const MinibatchOptions& options_;
  double penalty_scale_;
  TrainableNetwork<float>& network_;
  TrainableLayer<float>& layer_;
  Averages centers_{layer_.centers};
  Averages sharpness_{layer_.sharpness};
  Averages weights_{network_.weights};
  Averages affine_{network_.affine};
  Floats center_gains_ = layer_.centers;
  Floats sharpness_gains_ = layer_.centers;
};

}  // namespace

Network DescendMinibatches(const Training& training, const Sample& rows, const Network& start,
                           const MinibatchOptions& options, Random& random) {
  const Index batch = BatchSize(rows.rows());
  const Index steps = std::clamp(static_cast<Index>(options.passes * rows.rows() / batch),
                                 options.min_steps, options.max_steps);
  const std::vector<Index> squared = InputsToSquare(rows.inputs);
  const Floats powers = Powers<float>(rows.inputs, squared);
  const Floats targets = ToFloats(rows.targets);
  const Floats weights = ToFloats(Transposed(AsRow(rows.weights)), 1.0 / batch);
  const Floats noise = Jitter(rows.inputs, squared, options.jitter, random);
  const double noisiness =
      !training.loss.of_classes()
          ? std::sqrt(std::min(1.0, 2 * training.MeanLoss(start, rows.Head(1000))))
          : 1;

  TrainableNetwork<float> network(start, squared);
  Optimizer optimizer(training, options, noisiness / rows.rows(), network);
  const Index shards = std::max<Index>(
      1, std::min(batch / kShardRows, batch * start.cost() / kMinShardCost) / 2 * 2);
  std::vector<BatchGradient<float>> gradients(shards, BatchGradient<float>(network));
  // Normalization makes up for absent units; plain ones have to speak louder while some are out.
  const double dropout = network.layer.count() >= 8 ? options.dropout : 0;
  const auto kept = static_cast<float>(start.units().normalize ? 1 : 1 - dropout);
  for (float& weight : network.weights.flat()) weight /= kept;

  Deck deck(rows.rows());
  for (Index step = 1; step <= steps && !training.context.OutOfTime(); ++step) {
    training.context.Poll();
    for (Index j = 0; dropout > 0 && j < network.layer.count(); ++j) {
      if (random.Uniform() < dropout) network.layer.Silence(j);
    }
    const std::span<const Index> dealt = deck.Deal(batch, random);
    const TrainingBatch<float> data{
        powers, targets, weights,
        noise.empty() ? noise.view() : noise.Rows(random.Below(kJitterRows), kJitterRows)};
    training.context.ParallelFor(shards, [&](Index shard) {
      const Index first = batch * shard / shards;
      gradients[shard].Compute(
          network, data, dealt.subspan(first, batch * (shard + 1) / shards - first), training.loss);
    });
    for (Index shard = 1; shard < shards; ++shard) gradients[0].Add(gradients[shard]);
    optimizer.Step(gradients[0], step, static_cast<double>(step) / (steps + 1));
  }
  for (float& weight : network.weights.flat()) weight *= kept;
  return network.finite() ? network.ToNetwork() : start;
}

}  // namespace rbfnet
