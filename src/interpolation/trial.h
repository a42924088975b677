// Judges a kernel by how well it predicts sites that are left out, each from a few neighbours. The
// cost does not grow with the survey.
//
// Some judges see only a thinner level of the sites, so that the kernel must hold across the gaps
// between tracks. In a noisy survey, more judges are the means of ever
// larger pools of sites, among which the signal rises out of the noise.
#pragma once

#include "interpolation/local_fits.h"
#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// Distinct sites, with a row of values for each output.
struct Soundings {
  Matrix sites;
  Matrix values;
  Vector variances;  ///< The factor on the smoothing of each.
};

/// Points after a square map.
[[nodiscard]] Matrix AfterMap(MatrixView points, MatrixView map);

class Trial {
 public:
  struct Verdict {
    double cost = kInfinity;                ///< Of the likelihood of the judges' values.
    std::pair<double, double> errors = {};  ///< As InterpolationChoice has them.
  };

  /// Neighbours are found after the `metric`, which is near the anisotropies that will be judged.
  Trial(const Context& context, const Soundings& soundings, MatrixView metric, int degree);

  bool pooled() const { return level_of_.back() < 0; }

  /// From a site to the next, after that metric.
  double spacing() const { return spacing_; }

  /// Of options with an anisotropy, and one smoothing for all the sites.
  Verdict Judge(const InterpolationOptions& options) const;

 private:
  void AddJudges(const Soundings& soundings, const Levels& levels, Index level, Index count);
  Index judges() const { return std::ssize(level_of_); }

  const Context& context_;
  Index neighbors_ = 0;
  double spacing_ = 1;
  Index gap_level_ = 0;
  std::vector<Index> level_of_;  // Of each judge; -1 for a pooled one.

  // Each judge in turn: its neighbours, and then itself.
  Matrix offsets_;  // From the judge.
  Matrix values_;   // Less the judge's, with a column for each output.
  Vector variances_;
};

}  // namespace rbfnet
