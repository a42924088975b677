#include "interpolation/kept_factors.h"

#include <mutex>

namespace rbfnet {
namespace {

constexpr Index kMostSitesOnSpeculation = 4000;  // 128 MB

struct LatestFactors {
  std::mutex mutex;
  std::shared_ptr<const DenseSolver> solver;
};

// Never destroyed, since a static interpolant may outlive it.
LatestFactors& Latest() {
  static auto* const latest = new LatestFactors;
  return *latest;
}

}  // namespace

KeptFactors::~KeptFactors() {
  const std::scoped_lock lock(Latest().mutex);
  if (Latest().solver == made_.lock()) Latest().solver.reset();
}

std::shared_ptr<const DenseSolver> KeptFactors::Get(const Context& context, const System& system,
                                                    const Tail& tail, bool again) const {
  std::unique_lock lock(Latest().mutex);
  std::shared_ptr<const DenseSolver> solver = made_.lock();
  if (!solver) {
    Latest().solver.reset();
    lock.unlock();
    solver = std::make_shared<const DenseSolver>(context, system, tail);
    lock.lock();
    made_ = solver;
    if (system.size() <= kMostSitesOnSpeculation) Latest().solver = solver;
  }
  if (again) kept_ = solver;
  return solver;
}

}  // namespace rbfnet
