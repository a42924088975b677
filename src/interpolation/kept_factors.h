// A dense factorisation makes new values cheap, but its memory grows as the square of the sites.
#pragma once

#include <memory>

#include "interpolation/dense_solver.h"

namespace rbfnet {

/// Keeps one for good only once it has been wanted again. Until then, it lasts while it is the
/// latest in the process, and not at all if it is large.
class KeptFactors {
 public:
  KeptFactors() = default;
  KeptFactors(const KeptFactors&) = delete;
  KeptFactors& operator=(const KeptFactors&) = delete;
  ~KeptFactors();

  std::shared_ptr<const DenseSolver> Get(const Context& context, const System& system,
                                         const Tail& tail, bool again) const;

 private:
  mutable std::weak_ptr<const DenseSolver> made_;
  mutable std::shared_ptr<const DenseSolver> kept_;
};

}  // namespace rbfnet
