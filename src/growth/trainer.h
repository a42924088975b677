// Trains one recipe's network on one set of rows, a stage at a time.
#pragma once

#include "growth/recipe.h"
#include "optimize/projection.h"

namespace rbfnet {

/// Borrows the training, the rows and the recipe, whose penalties may change between stages.
class Trainer {
 public:
  /// Trainers of one seed that work side by side each need a `stream` of random numbers.
  Trainer(const Training& training, const Sample& rows, const Recipe& recipe, std::uint64_t seed,
          Index stream);

  TrainedNetwork Begin(Basis basis);

  /// Drops idle units, inserts more up to `count`, and trains. To `relocate` is to drop the least
  /// useful units even if they pay.
  TrainedNetwork Advance(TrainedNetwork state, Index count, bool relocate = false);

  /// Trains to convergence, from the networks that the folds ended with.
  TrainedNetwork Converge(std::vector<TrainedNetwork> starts) const;

 private:
  TrainedNetwork Narrowed(TrainedNetwork state) const;
  TrainedNetwork Widened(TrainedNetwork state) const;

  // These three work on the narrowed rows.
  TrainedNetwork Grow(TrainedNetwork state, Index count, bool relocate);
  TrainedNetwork Train(const TrainedNetwork& state, int steps, double min_gain = 1);
  Units FirstUnits(Basis basis);

  const Training& training_;
  Index all_inputs_;
  std::vector<Index> promising_;  // Unless empty, the only inputs that `rows_` has.
  std::shared_ptr<const Sample> narrowed_;
  const Sample& rows_;
  const Recipe& recipe_;
  Sample head_;
  Random random_;
};

}  // namespace rbfnet
