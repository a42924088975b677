// One kernel through some columns of values, with nothing left to choose, in coordinates where
// distance is plain.
#pragma once

#include "interpolation/partials.h"
#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

/// Its methods are those of Interpolant. The options must have been checked, and of the sites'
/// errors they know only through the smoothing.
class Surface {
 public:
  /// `labels` are the user's rows, for messages.
  Surface(const Context& context, MatrixView sites, MatrixView values,
          const InterpolationOptions& options, const std::vector<Index>& labels);
  Surface(MatrixView sites, MatrixView values, const InterpolationOptions& options,
          const Interpolant::Solved& solved);

  /// With an empty choice.
  Interpolant::Solved solved() const;
  double residual() const;
  bool local() const;

  /// A row for each point, by partial and then by column of values.
  [[nodiscard]] Matrix Evaluate(const Context& context, MatrixView points,
                                const Partials& partials = Partials::Value(),
                                double roughness = 0) const;
  [[nodiscard]] Matrix Std(const Context& context, MatrixView points,
                           double share_of_smoothing) const;
  [[nodiscard]] Matrix LeaveOneOut(const Context& context) const;
  [[nodiscard]] Surface WithValues(const Context& context, MatrixView values) const;

 private:
  struct Setup;
  struct State;
  explicit Surface(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace rbfnet
