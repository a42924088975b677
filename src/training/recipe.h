// The settings of one run of growth. No one of them suits every table, so
// growth tries those that fit the table's size and lets validation choose.
#pragma once

#include "rbfnet/training/options.h"
#include "training/minibatch.h"

namespace rbfnet {

/// Enough rows to place the few units of variable projection.
inline constexpr Index kProjectedRows = 3000;

/// Unless the user allows more.
inline constexpr Index kMaxGrownUnits = 512;

struct Recipe {
  enum class Start {
    kFlat,      ///< One unit that is constant everywhere.
    kTied,      ///< Units on clusters, with one width for each input, as the evidence likes.
    kClusters,  ///< Units on clusters, `width` times as wide as the data.
    kTiles,     ///< Units on clusters, `width` times as wide as their spacing.
  };

  std::string name;
  Start start = Start::kClusters;
  double width = 1;
  bool normalize = false;
  Terms terms = {};

  Index first_units = 1;
  Index max_units = 1;
  double growth = 2;          ///< The factor on the units from one stage to the next.
  bool sparse_units = false;  ///< Whether they are added by AddSparseUnits, not SplitUnits.
  bool relocates = false;     ///< Whether, at `max_units`, the least useful units move to the loss.
  int patience = 2;           ///< Stages with no gain before it stops.
  double max_known_loss = kInfinity;  ///< It is tried only if an earlier recipe got under this.

  /// If unset, units move by variable projection.
  std::optional<MinibatchOptions> minibatch = {};
};

/// The first two are always the constant and the linear model. Only the last has a
/// `max_known_loss`.
std::vector<Recipe> RecipesFor(const Sample& rows, bool classes, const FitOptions& options);

}  // namespace rbfnet
