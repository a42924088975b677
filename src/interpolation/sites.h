// The user's sites as a system: checked, merged, ordered and rescaled.
#pragma once

#include <numbers>

#include "interpolation/system.h"
#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// Past this many sites the solver may iterate, so they are put in the order that it needs.
inline constexpr Index kAlwaysDense = 2000;

/// From the user's units to those in which the kernel is phi(distance).
struct KernelScale {
  /// A kernel that has no scale of its own measures in units of `length`.
  static KernelScale Of(const InterpolationOptions& options, double length);

  double distance = 1;   ///< The factor on a distance.
  double smoothing = 1;  ///< The divisor of a smoothing.
};

class Sites {
 public:
  /// @throws IllPosed if they do not settle the polynomial.
  Sites(const Context& context, MatrixView given, InterpolationOptions options,
        std::vector<Index> labels = {});

  /// The number by which a message names a row: its own, unless `labels` gave it another.
  Index Label(Index row) const { return labels_.empty() ? row : labels_[row]; }

  const Matrix& given() const { return given_; }
  const InterpolationOptions& options() const { return options_; }
  const System& system() const { return system_; }
  const Tail& tail() const { return *tail_; }

  Index SiteOf(Index row) const { return site_of_row_[row]; }

  Index RowOf(Index site) const { return row_of_site_[site]; }

  /// How many of the `neighbors` a site counts for, and all the sites together.
  Index Copies(Index site) const { return copies_[site]; }
  Index all_copies() const { return all_copies_; }

  /// The system's unit of distance is the user's times this.
  double scale() const { return scale_; }

  /// The user's points in the system's coordinates.
  Matrix Transform(MatrixView points) const;

  /// From a row for each of the user's rows to a column for each site. Repeats of a
  /// site are averaged, by the inverse of their smoothing, which changes no fit.
  /// @throws IllPosed if repeats with no smoothing disagree.
  Matrix Merge(MatrixView values) const;

  /// The way back. Each repeat gets the site's value or, if `once`, only its first does.
  Matrix Spread(MatrixView merged, bool once) const;

  /// The inverse of spreading once.
  Matrix Collect(MatrixView spread) const;

 private:
  void MergeRepeats();
  void CountCopies();
  void Rescale();

  Matrix given_;
  InterpolationOptions options_;
  std::vector<Index> labels_;
  Vector origin_;
  double scale_ = 1;
  double smoothing_unit_ = 1;  // The user's smoothing is the system's times this.
  std::vector<Index> site_of_row_;
  std::vector<Index> row_of_site_;  // Its row of least smoothing.
  Vector shares_;
  std::vector<Index> copies_;
  Index all_copies_ = 0;
  System system_;
  std::unique_ptr<Tail> tail_;
};

}  // namespace rbfnet
