#include "core/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <string>
#include <thread>

#include "core/numeric.h"

namespace rbfnet {
namespace {

// The number at `position` in a control-group file; infinite where there is no limit.
double GroupLimit(const std::string& name, int position = 0) {
  std::ifstream file("/sys/fs/cgroup/" + name);
  double value = 0;
  for (int i = 0; i <= position; ++i) file >> value;
  return file && value > 0 ? value : kInfinity;
}

double Quota(double time, double period) { return std::isinf(period) ? kInfinity : time / period; }

}  // namespace

int AllowedThreads() {
  static const double quota =
      std::min(Quota(GroupLimit("cpu.max"), GroupLimit("cpu.max", 1)),
               Quota(GroupLimit("cpu/cpu.cfs_quota_us"), GroupLimit("cpu/cpu.cfs_period_us")));
  cpu_set_t allowed;
  const double processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                ? CPU_COUNT(&allowed)
                                : std::thread::hardware_concurrency();
  return static_cast<int>(std::max(1.0, std::min(processors, std::ceil(quota))));
}

double AllowedMemory() {
  static const double installed =
      std::min({static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
                GroupLimit("memory.max"), GroupLimit("memory/memory.limit_in_bytes")});
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(installed, static_cast<double>(address_space.rlim_cur));
}

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace rbfnet
