// A network together with everything between it and the user's table.
#pragma once

#include <map>

#include "rbfnet/model/trust.h"
#include "rbfnet/network/network.h"
#include "rbfnet/table/encoder.h"

namespace rbfnet {

inline constexpr Index kMaxClasses = 1000;

/// From the network's outputs y to the answer.
enum class Link {
  kIdentity,  ///< Regression: shift + scale * y.
  kClipped,   ///< Probabilities from least squares: y clipped at zero, over its sum.
  kSoftmax,   ///< Probabilities from cross-entropy.
};

/// What the text of the labels stands for.
enum class LabelKind { kText, kInteger, kFloat, kBoolean };

struct Outputs {
  std::vector<std::string> names;  ///< Of the target columns.
  Link link = Link::kIdentity;
  Vector shift = {};
  Vector scale = {};
  std::vector<std::string> labels = {};  ///< One for each output of a classifier.
  LabelKind label_kind = LabelKind::kText;
  bool column_shaped = false;  ///< Whether Python gave a single target as a matrix.
  std::vector<TextFormat> formats =
      {};  ///< Of a regression's targets, as training read their text.

  bool classifies() const { return link != Link::kIdentity; }

  /// A column of `targets` for each of `names`: by name if it has them all, and else by position.
  /// @throws InvalidData if there are too few or too many, or if the names contradict the
  /// positions.
  [[nodiscard]] Table Match(const Table& targets) const;

  /// Turns the network's outputs into answers, in place.
  void Apply(MutableView values) const;
};

/// Errors are RMSE in the target's units, or the share of rows in the wrong class.
struct Stage {
  Index units = 0;
  double training_error = 0;
  double validation_error = 0;  ///< NaN if nothing was held out.
};

struct Summary {
  Index rows = 0;  ///< Copies of a row count once, unless the rows were too many to hold.
  double alpha = 0;
  double validation_error = 0;
  double baseline_error = 0;  ///< Of a constant guess, on the same rows.
  std::string method = {};    ///< What was chosen, in words.
  std::vector<Stage> history = {};
  std::map<std::string, std::string> options = {};  ///< As asked for.
};

/// An immutable value, safe to share between threads.
class Model {
 public:
  /// @throws InvalidData if the parts do not fit together.
  Model(Encoder encoder, Network network, Outputs outputs, Summary summary, Profile profile);

  const Encoder& encoder() const { return encoder_; }
  const Network& network() const { return network_; }
  const Outputs& outputs() const { return outputs_; }
  const Summary& summary() const { return summary_; }

  const Profile& profile() const { return profile_; }

  /// The network on unscaled inputs, with outputs in the target's units.
  [[nodiscard]] Network InUserUnits() const;

  /// A column for each target, or for a classifier each label's probability.
  [[nodiscard]] Matrix Predict(const Table& table, const Context& context = Context()) const;
  [[nodiscard]] Matrix Predict(MatrixView rows, const Context& context = Context()) const;

  /// The same for one raw row (see encoder.h), with no allocation and no thread.
  void PredictRow(std::span<const double> raw, std::span<double> answer) const;

  /// A classifier's outputs before they become probabilities.
  [[nodiscard]] Matrix Decide(const Table& table, const Context& context = Context()) const;

  /// h: a column for each unit.
  [[nodiscard]] Matrix Activations(const Table& table, const Context& context = Context()) const;

  /// For each output, its derivative by each encoded input, in the user's units.
  /// A classifier's outputs are those of Decide.
  [[nodiscard]] Matrix Gradient(const Table& table, const Context& context = Context()) const;

  /// One column: 1 for a row near the training data, and 0 where the model extrapolates. A gap or a
  /// category that training never showed is not covered.
  [[nodiscard]] Matrix Covered(const Table& table, const Context& context = Context()) const;

  /// For each target, a lower and an upper bound that hold it with probability `level`.
  /// @throws InvalidOption for a classifier.
  [[nodiscard]] Matrix PredictInterval(const Table& table, double level = 0.9,
                                       const Context& context = Context()) const;

  /// Calls work(inputs, result) in parallel on blocks of encoded rows, to fill `width` columns.
  [[nodiscard]] Matrix MapRows(const Context& context, const Table& table, Index width,
                               const std::function<void(MatrixView, MutableView)>& work) const;

 private:
  Encoder encoder_;
  Network network_;
  Outputs outputs_;
  Summary summary_;
  Profile profile_;
};

}  // namespace rbfnet
