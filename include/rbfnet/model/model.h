// A network together with everything between it and the user's table.
#pragma once

#include "rbfnet/model/trust.h"
#include "rbfnet/network/network.h"
#include "rbfnet/table/input_map.h"
#include "rbfnet/table/outputs.h"
#include "rbfnet/validation/summary.h"

namespace rbfnet {

/// Float32 takes under half the time, and is within 1e-5 of the targets' deviation. A model or a
/// row for which it might not be gets float64 all the same.
enum class Precision {
  kAuto,  ///< Float32 if every column of numbers is.
  kFloat32,
  kFloat64,
};

/// An immutable value, safe to share between threads.
class Model {
 public:
  /// @throws InvalidData if the parts do not fit together.
  Model(InputMap encoder, Network network, Outputs outputs, Summary summary, Profile profile);

  const InputMap& encoder() const { return encoder_; }
  const Network& network() const { return network_; }
  const Outputs& outputs() const { return outputs_; }
  const Summary& summary() const { return summary_; }

  const Profile& profile() const { return profile_; }

  /// The network on inputs that are warped but not scaled, with outputs in the target's units.
  [[nodiscard]] Network InUserUnits() const;

  /// A column for each target, or for a classifier each label's probability.
  [[nodiscard]] Matrix Predict(const Table& table, const Context& context = Context(),
                               Precision precision = Precision::kAuto) const;
  [[nodiscard]] Matrix Predict(MatrixView rows, const Context& context = Context(),
                               Precision precision = Precision::kAuto) const;

  /// The same for one raw row (see input_map.h), with no allocation and no thread.
  void PredictRow(std::span<const double> raw, std::span<double> answer) const;

  /// A classifier's outputs before they become probabilities.
  [[nodiscard]] Matrix Decide(const Table& table, const Context& context = Context(),
                              Precision precision = Precision::kAuto) const;

  /// h: a column for each unit.
  [[nodiscard]] Matrix Activations(const Table& table, const Context& context = Context()) const;

  /// For each output, its derivative by each encoded input, in the user's units.
  /// A classifier's outputs are those of Decide. The waves of a column share its one derivative.
  [[nodiscard]] Matrix Gradient(const Table& table, const Context& context = Context()) const;

  /// One column: 1 for a row near the training data, and 0 where the model extrapolates. A gap, a
  /// category or a date that training never showed is not covered.
  [[nodiscard]] Matrix Covered(const Table& table, const Context& context = Context()) const;

  /// For each target, the standard deviation of the function behind it, without the noise.
  /// @throws InvalidOption for a classifier.
  [[nodiscard]] Matrix PredictStd(const Table& table, const Context& context = Context()) const;

  /// For each target, a lower and an upper bound that hold it with probability `level`.
  /// @throws InvalidOption for a classifier.
  [[nodiscard]] Matrix PredictInterval(const Table& table, double level = 0.9,
                                       const Context& context = Context()) const;

  /// Calls work(inputs, result) in parallel on blocks of encoded rows, to fill `width` columns.
  [[nodiscard]] Matrix MapRows(const Context& context, const Table& table, Index width,
                               const std::function<void(MatrixView, MutableView)>& work) const;

 private:
  struct Float32;
  std::function<void(MatrixView, MutableView)> PredictorFor(const Table& table,
                                                            Precision precision) const;

  InputMap encoder_;
  Network network_;
  Outputs outputs_;
  Summary summary_;
  Profile profile_;
  std::shared_ptr<const Float32> float32_;
};

}  // namespace rbfnet
