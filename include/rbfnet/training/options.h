// Every setting of a fit, with the names that Python and the command line share.
#pragma once

#include <cstdint>
#include <map>
#include <variant>

#include "rbfnet/solvers/output_weights.h"
#include "rbfnet/table/outputs.h"

namespace rbfnet {

/// The recipe that adds spikes to what the others made.
inline constexpr const char* kSpikesRecipe = "spikes";

/// The recipe of a Gaussian process, which is tried alone.
inline constexpr const char* kProcessRecipe = "process";

inline constexpr Index kReadableRules = 12;

enum class Task { kRegression, kClassification };

/// The last three look at the target.
enum class Placement { kSample, kAll, kKMeans, kLbg, kLbgU, kOls, kGas, kGrow };

enum class WidthRule { kAuto, kNearest, kShared };
enum class Consequent { kConstant, kLinear };

/// kTime says that the rows are in time order, so that later ones validate earlier ones.
enum class Validation { kAuto, kTime };

struct ClassWeights {
  bool balanced = false;  ///< Gives every class the same total weight.
  std::map<std::string, double> by_label = {};
};

/// For each column, 1 if the answer may only rise with it, -1 if it may only fall, and else 0.
struct Trends {
  std::map<std::string, double> by_name = {};  ///< Or by position. The others are free.
  Vector in_order = {};                        ///< Instead, one for every column.

  bool empty() const { return by_name.empty() && in_order.empty(); }
};

/// What is unset is chosen automatically. Arrays are in the user's units, with
/// a column for each encoded input; single numbers are in standard deviations,
/// unless `scale` is false.
struct FitOptions {
  std::optional<Index> unit_count = {};  ///< An upper bound.
  std::variant<Placement, Matrix> centers = Placement::kGrow;

  /// An array has a row for each unit, and may have a single column.
  std::variant<WidthRule, double, Matrix> widths = WidthRule::kAuto;
  Index neighbors = 1;  ///< These two shape WidthRule::kNearest.
  double overlap = 1;

  Basis basis = Basis::kGaussian;
  std::optional<bool> normalize = {};
  std::optional<Consequent> consequent = {};
  std::optional<bool> refine = {};
  std::optional<double> alpha = {};
  Solver solver = Solver::kAuto;
  bool fit_intercept = true;
  bool scale = true;

  std::optional<double> target_error = {};  ///< Stops growth at this training RMSE.
  std::optional<double> max_time = {};      ///< Returns the best so far after these seconds.
  ClassWeights class_weights = {};
  std::uint64_t seed = 0;

  /// In PartialFit, each row multiplies the weight of all before it by this.
  double forgetting = 1;

  /// If unset: classification for text or two whole numbers, else regression.
  std::optional<Task> task = {};

  Validation validation = Validation::kAuto;
  std::vector<std::string> recipes = {};  ///< Those that growth tries; if empty, all that suit.

  /// Whether numbers are clamped, and skewed ones read by their ranks. If unset, the default method
  /// decides by evidence. False gives a textbook network, with no spikes either.
  std::optional<bool> warp = {};

  LossKind loss = LossKind::kSquared;  ///< For a regression.
  double quantile = 0.5;

  /// The period of each column that counts only by its phase, by its name or its position.
  std::map<std::string, double> periodic = {};

  /// Fits rules that a person can read, each on at most this many columns. `unit_count` is then
  /// kReadableRules unless it is set.
  std::optional<Index> max_conditions = {};

  Trends monotonic =
      {};  ///< For a regression, or for the probability of the second of two classes.

  /// The targets' standard deviation about the function, in their own units. With zero the model
  /// passes through the data. If unset, the evidence decides.
  std::optional<double> noise = {};

  /// Whether the model keeps a few hundred training rows, as the background of its explanations.
  bool keep_background = true;

  bool first_batch =
      false;  ///< Set by PartialFit: more rows will come, with levels that these lack.

  /// How Python gave the target, so that a loaded model answers in kind. See Outputs.
  std::optional<LabelKind> label_kind = {};
  bool column_shaped = false;

  /// Whether growth places the units, and no option asks for a network of a textbook form.
  bool IsDefaultMethod() const;
  bool TriesSpikes() const;

  /// The name of an option that asks for a certain network, or a certain way to solve it; or null.
  const char* TextbookOption() const;

  /// Whether the units are made of gates, as readable and monotonic models are.
  bool InducesRules() const;

  bool Places(Placement placement) const {
    return std::holds_alternative<Placement>(centers) && std::get<Placement>(centers) == placement;
  }
  bool Sizes(WidthRule rule) const {
    return std::holds_alternative<WidthRule>(widths) && std::get<WidthRule>(widths) == rule;
  }
};

struct OptionInfo {
  std::string name;  ///< In Python and in the model file.
  std::string flag;  ///< On the command line; empty if it has no use there.
  std::string help;
  std::string value;  ///< As SetOption reads it; "array" for an array.
};

[[nodiscard]] std::vector<OptionInfo> DescribeOptions(FitOptions options);

/// @throws InvalidOption for an unknown name or an unreadable value.
void SetOption(FitOptions& options, std::string_view name, std::string_view value);

/// @throws InvalidOption for a value out of range, or two that contradict.
void CheckOptions(const FitOptions& options);

}  // namespace rbfnet
