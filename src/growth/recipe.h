// The settings of one run of growth. No one of them suits every table, so growth tries those that
// suit its shape and lets validation choose. A recipe is a file in recipes/ and a line in
// recipe.cpp.
#pragma once

#include "optimize/minibatch.h"
#include "rbfnet/training/options.h"

namespace rbfnet {

/// Enough rows to place the few units of variable projection.
inline constexpr Index kProjectedRows = 3000;

/// Unless the user allows more.
inline constexpr Index kMaxGrownUnits = 512;

/// What a recipe may know of the table and of the user's wishes.
struct TableShape {
  Index rows = 0;
  Index inputs = 0;
  Index outputs = 0;
  bool classes = false;

  bool intercept = true;
  bool allows_constants = true;  ///< As consequents.
  bool allows_slopes = true;
  std::optional<bool> normalize = {};

  bool large() const { return rows > 6000; }
  Index usual_units() const { return large() ? 512 : 128; }

  /// Plain units are neither normalized nor sloped, so that a sum of such networks is one too.
  bool allows_plain() const { return normalize != true && allows_constants; }
};

struct Recipe {
  enum class Start {
    kFlat,      ///< One unit that is constant everywhere.
    kTied,      ///< Units on clusters, with one width for each input, as the evidence likes.
    kClusters,  ///< Units on clusters, `width` times as wide as the data.
    kTiles,     ///< Units on clusters, `width` times as wide as their spacing.
  };

  std::string name = {};  ///< As the `recipes` option has it; set from the table of them.
  std::string description;

  bool allowed = true;  ///< By the other options.
  bool suits = true;    ///< The table, so that it is tried unasked.

  /// Baselines always run, and anything else must beat the best of them by more than luck.
  bool baseline = false;

  /// Lower ones run first, and a recipe gives up when it cannot catch those before it.
  int turn = 0;

  /// Unasked, it is tried only if another recipe's loss for each output got under this.
  double only_below_loss = kInfinity;

  Start start = Start::kClusters;
  double width = 1;
  bool normalize = false;
  Terms terms = {};

  Index first_units = 1;
  Index max_units = 1;
  double growth = 2;          ///< The factor on the units from one stage to the next.
  bool sparse_units = false;  ///< Whether they are added by AddSparseUnits, not SplitUnits.
  bool relocates = false;     ///< Whether, at `max_units`, the least useful units move to the loss.
  bool runs_heat = false;     ///< Whether it must do well on one fold before it gets the others.
  int patience = 2;           ///< Stages with no gain before it stops.

  /// If unset, units move by variable projection.
  std::optional<MinibatchOptions> minibatch = {};

  bool plain() const { return !normalize && !terms.slopes; }
};

using RecipeMaker = Recipe(const TableShape&);
RecipeMaker ConstantRecipe, LinearRecipe, TiedRecipe, LocalLinearRecipe, PartitionRecipe,
    SparseRecipe, LocalRecipe, ProjectionRecipe;

/// Those that the options name, or else all that suit the rows, in the order of their turns.
/// @throws InvalidOption for a name that is unknown, or that the other options rule out.
std::vector<Recipe> RecipesFor(const Sample& rows, bool classes, const FitOptions& options);

/// The baseline of the latest turn; if there is none, the first recipe.
Recipe RichestBaseline(std::span<const Recipe> recipes);

}  // namespace rbfnet
