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

  bool first_batch =
      false;  ///< Set by PartialFit: more rows will come, with levels that these lack.

  /// How Python gave the target, so that a loaded model answers in kind. See Outputs.
  std::optional<LabelKind> label_kind = {};
  bool column_shaped = false;

  /// Whether growth places the units, and no option asks for a network of a textbook form.
  bool IsDefaultMethod() const;
  bool TriesSpikes() const;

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
