// An average of Gaussian processes on the same runs, for one output or several.
#pragma once

#include "core/lazy.h"
#include "process/conditioned.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// An immutable value, cheap to copy and safe to share between threads.
class Process {
 public:
  struct Member {
    Covariance covariance;
    Vector amplitudes;  ///< The factor on it for each output.
    double share = 1;
    double stretch = 1;  ///< On the variance of the function, as the held-out errors call for.
  };

  Process(Runs runs, Trend trend, std::vector<Member> members);

  const Runs& runs() const;
  const Trend& trend() const;
  const std::vector<Member>& members() const;
  Index outputs() const { return runs().values.rows(); }

  /// The variance of an output's noise.
  double Noise(Index output) const;

  /// Writes a row of each for each point. The variance includes the members' disagreement.
  void Predict(MatrixView points, MutableView means, MutableView variances) const;

  /// The process as it would be if a run at each point gave just what it expects there.
  [[nodiscard]] Process Believing(MatrixView points) const;

  /// Adds its mean to a network's parts, as the outputs from `first` on.
  void AddTo(Units& units, Weights& weights, Index first) const;

 private:
  struct State;
  const std::vector<Conditioned>& conditioned() const;

  std::shared_ptr<const State> state_;
};

/// What the runs of a small table say of the function: processes that cover its outputs in turn.
struct Posterior {
  InputMap input_map;  ///< Its own, which need not be that of the model's network.
  std::vector<Process> processes;
  bool is_network = false;  ///< Whether the model's network is its mean.

  Index outputs() const;

  /// For each encoded row: the means of the scaled outputs, and then their variances.
  [[nodiscard]] Matrix Predict(MatrixView inputs) const;

  [[nodiscard]] Network Mean() const;
};

}  // namespace rbfnet
