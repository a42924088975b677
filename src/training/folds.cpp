#include "training/folds.h"

#include "core/random.h"
#include "rbfnet/centers/clustering.h"

namespace rbfnet {

Folds SplitFolds(const Job& job, const Sample& rows, Index max_count) {
  constexpr Index kFewestRows = 4;
  constexpr Index kMostHeldRows = 20'000;
  std::vector<std::vector<Index>> strata(job.classes ? rows.targets.cols() : 1);
  for (Index i = 0; i < rows.rows(); ++i)
    strata[job.classes ? ArgMax(rows.targets.Row(i)) : 0].push_back(i);
  const Index parts = rows.rows() > 12'000 ? std::max<Index>(10, rows.rows() / kMostHeldRows)
                                           : std::min<Index>(6, rows.rows());
  std::vector<Index> part_of(rows.rows(), -1);
  Index dealt = 0;
  for (const std::vector<Index>& stratum : strata) {
    for (const Index row : stratum) part_of[row] = stratum.size() > 1 ? dealt++ % parts : -1;
  }

  Folds folds;
  const Index wanted = dealt < kFewestRows     ? 0
                       : rows.rows() <= 3000   ? parts
                       : rows.rows() <= 6000   ? 4
                       : rows.rows() <= 12'000 ? 2
                                               : 1;
  for (Index part = 0; part < std::min({wanted, dealt, max_count}); ++part) {
    std::vector<Index> kept;
    std::vector<Index> held;
    for (Index i = 0; i < rows.rows(); ++i) (part_of[i] == part ? held : kept).push_back(i);
    folds.training.push_back(rows.Take(kept));
    folds.held.Append(folds.validation.emplace_back(rows.Take(held)));
  }
  return folds;
}

Sample Evened(Sample rows, std::uint64_t seed) {
  constexpr double kMostCopies = 12'000;
  const double total = Sum(rows.weights);
  if (total > 1.5 * rows.rows() &&
      10 * DistinctRows(rows.inputs, rows.rows()).rows() < 8 * rows.rows()) {
    const double copies_per_weight =
        std::min(1.0, std::max(kMostCopies, 3.0 * rows.rows()) / total);
    std::vector<Index> copies;
    for (Index i = 0; i < rows.rows(); ++i) {
      const Index count = std::max<Index>(1, std::lround(copies_per_weight * rows.weights[i]));
      copies.insert(copies.end(), count, i);
      rows.weights[i] /= count;
    }
    Random(seed, 2).Shuffle(copies);
    rows = rows.Take(copies);
  }
  Scale(rows.weights, rows.rows() / total);
  return rows;
}

}  // namespace rbfnet
