// Where to run a simulator next.
#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet {

inline constexpr Index kMostSuggestions = 1000;

enum class Goal {
  kMinimize,  ///< By the logarithm of the expected improvement (Ament and others 2023).
  kMaximize,
  kExplore,  ///< Where the variance is largest.
};

struct SuggestOptions {
  /// The least and the greatest value of each column, by its name or its position. Equal ones fix
  /// it. A number that is left out keeps to its range in training, and a category takes any level.
  std::map<std::string, std::pair<double, double>> bounds = {};

  Index count = 1;
  Goal goal = Goal::kMinimize;
  std::string target = {};  ///< Which of several. Without one, kExplore weighs them all.
  std::optional<std::uint64_t> seed = {};  ///< If unset, that of the fit.
};

/// Rows of the model's columns, none of which repeats a run or another row. Each is chosen as if
/// those before it had given what the model expects.
/// @throws InvalidOption, as for bounds that leave no room.
[[nodiscard]] Table Suggest(const Model& model, const SuggestOptions& options = {},
                            const Context& context = Context());

}  // namespace rbfnet
