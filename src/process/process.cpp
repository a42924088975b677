#include "process/process.h"

#include "core/fail.h"
#include "network/surgery.h"

namespace rbfnet {

struct Process::State {
  // A loaded model factors its kernels only when it is first asked for a deviation.
  struct Factored {
    explicit Factored(const State& state) {
      const Context alone({.threads = 1});
      const Matrix features = state.trend.Features(state.runs);
      for (const Member& member : state.members) {
        if (!members.emplace_back(alone, state.runs, features, member.covariance).sound())
          Fail("the runs cannot be told apart; leave out those that nearly repeat, or give noise");
      }
    }
    std::vector<Conditioned> members;
  };

  Runs runs;
  Trend trend;
  std::vector<Member> members;
  Lazy<Factored> factored = {};
};

Process::Process(Runs runs, Trend trend, std::vector<Member> members)
    : state_(std::make_shared<const State>(std::move(runs), std::move(trend), std::move(members))) {
}

const Runs& Process::runs() const { return state_->runs; }
const Trend& Process::trend() const { return state_->trend; }
const std::vector<Process::Member>& Process::members() const { return state_->members; }
const std::vector<Conditioned>& Process::conditioned() const {
  return state_->factored.Get(*state_).members;
}

double Process::Noise(Index output) const {
  double noise = 0;
  for (const Member& member : members())
    noise += member.share * member.amplitudes[output] * member.covariance.noise;
  return noise;
}

void Process::Predict(MatrixView points, MutableView means, MutableView variances) const {
  const Probes probes{Matrix(points)};
  const Matrix features = trend().Features(probes);
  Fill(means, 0);
  Fill(variances, 0);
  double total = 0;
  for (std::size_t m = 0; m < members().size(); ++m) {
    const Member& member = members()[m];
    const Matrix own = conditioned()[m].Moments(probes, features);
    total += member.share;
    for (Index i = 0; i < points.rows(); ++i) {
      for (Index o = 0; o < outputs(); ++o) {
        const double gap = own(i, o) - means(i, o);
        means(i, o) += gap * member.share / total;
        variances(i, o) +=
            member.share * (gap * (own(i, o) - means(i, o)) +
                            member.stretch * member.amplitudes[o] * own(i, outputs()));
      }
    }
  }
}

Process Process::Believing(MatrixView points) const {
  const Runs& old = runs();
  Matrix expected(points.rows(), outputs());
  Matrix variances = expected;
  Predict(points, expected, variances);
  Matrix all = old.points;
  all.Append(points);
  Runs more(std::move(all));
  const Index slopes = old.size() - old.count();
  more.observations.append_range(std::span(old.observations).last(slopes));
  more.values = SideBySide(SideBySide(old.values.Cols(0, old.count()), Transposed(expected)),
                           old.values.Cols(old.count(), slopes));
  more.weights = old.weights;
  more.weights.resize(more.count(), 1);
  return {std::move(more), trend(), members()};
}

// The covariance with a slope along x_k at c is a Gaussian unit times rate_k (x_k - c_k).
void Process::AddTo(Units& units, Weights& weights, Index first) const {
  const Index inputs = runs().points.cols();
  const auto add_units = [&](MatrixView centers, const Geometry& widths) {
    units.centers.Append(centers);
    units.widths.Append(widths);
    weights.constants.Append(Matrix(centers.rows(), weights.constants.cols()));
    weights.slopes.Append(Matrix(centers.rows(), weights.slopes.cols()));
    return units.count() - centers.rows();
  };
  const Index curves = add_units(trend().units().centers, trend().units().widths);
  for (std::size_t m = 0; m < members().size(); ++m) {
    const auto& [covariance, amplitudes, share, stretch] = members()[m];
    const Conditioned& solved = conditioned()[m];
    const Matrix of_trend = solved.TrendWeights();
    for (Index o = 0; o < outputs(); ++o) {
      weights.intercept[first + o] += share * solved.constants()[o];
      AddScaled(share, of_trend.Row(o).first(inputs), weights.linear.Row(first + o));
      for (Index f = inputs; f < of_trend.cols(); ++f)
        weights.constants(curves + f - inputs, first + o) += share * of_trend(o, f);
    }
    for (Index s = 0; s < covariance.rates.rows(); ++s) {
      Vector widths(std::from_range, covariance.rates.Row(s));
      for (double& width : widths) width = 1 / std::sqrt(width);
      const Index top = add_units(runs().points, Geometry::Tied(runs().count(), widths));
      for (Index a = 0; a < runs().size(); ++a) {
        const auto [j, k] = runs().observations[a];
        for (Index o = 0; o < outputs(); ++o) {
          double weight = share * covariance.heights[s] * solved.weights()(o, a);
          if (k != Observation::kValue) {
            weight *= covariance.rates(s, k);
            weights.slopes(top + j, (first + o) * inputs + k) = weight;
            weight *= -runs().points(j, k);
          }
          weights.constants(top + j, first + o) += weight;
        }
      }
    }
  }
}

Index Posterior::outputs() const {
  Index count = 0;
  for (const Process& process : processes) count += process.outputs();
  return count;
}

Matrix Posterior::Predict(MatrixView inputs) const {
  constexpr Index kRowsAtOnce = 128;  // Their kernels stay in the cache.
  const Index all = outputs();
  Matrix moments(inputs.rows(), 2 * all);
  ForEachPiece(inputs.rows(), kRowsAtOnce, [&](Index top, Index rows) {
    const MutableView piece = moments.Rows(top, rows);
    Index first = 0;
    for (const Process& process : processes) {
      process.Predict(inputs.Rows(top, rows), piece.Cols(first, process.outputs()),
                      piece.Cols(all + first, process.outputs()));
      first += process.outputs();
    }
  });
  return moments;
}

Network Posterior::Mean() const {
  const Index all = outputs();
  const Index inputs = input_map.width();
  const bool sloped = std::ranges::any_of(
      processes, [](const Process& process) { return process.runs().has_slopes(); });
  Units units{{}, {}, processes[0].trend().units().basis};
  Weights weights{Matrix(0, all), Matrix(0, sloped ? all * inputs : 0), Matrix(all, inputs),
                  Vector(all)};
  Index first = 0;
  for (const Process& process : processes) {
    process.AddTo(units, weights, first);
    first += process.outputs();
  }
  if (!sloped) weights.slopes = {};

  // The curves go unused if no member is rich. One unit must stay, even for a constant.
  std::vector<Index> used = Iota(units.count());
  const auto idle = [](std::span<const double> row) {
    return std::ranges::all_of(row, [](double weight) { return weight == 0; });
  };
  std::erase_if(used, [&](Index j) {
    return j + 1 < units.count() && idle(weights.constants.Row(j)) &&
           (!sloped || idle(weights.slopes.Row(j)));
  });
  return TakeUnits({std::move(units), std::move(weights)}, used);
}

}  // namespace rbfnet
