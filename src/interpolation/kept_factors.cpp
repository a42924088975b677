#include "interpolation/kept_factors.h"

#include <mutex>
#include <utility>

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

// Both free a factorisation only after the lock, which is then too brief to be caught by a fork.
KeptFactors::~KeptFactors() {
  const std::shared_ptr<const DenseSolver> own = made_.lock();
  if (!own) return;
  const std::scoped_lock lock(Latest().mutex);
  if (Latest().solver == own) Latest().solver.reset();
}

std::shared_ptr<const DenseSolver> KeptFactors::Get(const Context& context, const System& system,
                                                    const Tail& tail, bool again) const {
  std::shared_ptr<const DenseSolver> older;
  std::unique_lock lock(Latest().mutex);
  std::shared_ptr<const DenseSolver> solver = made_.lock();
  if (!solver) {
    older.swap(Latest().solver);
    lock.unlock();
    older.reset();
    solver = std::make_shared<const DenseSolver>(context, system, tail);
    lock.lock();
    // Another thread may have made one meanwhile.
    if (made_.expired()) made_ = solver;
    solver = made_.lock();
    if (system.size() <= kMostSitesOnSpeculation) older = std::exchange(Latest().solver, solver);
  }
  if (again) kept_ = solver;
  return solver;
}

}  // namespace rbfnet
