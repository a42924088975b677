#include "core/machine.h"

#include <sched.h>
#include <sys/mman.h>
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

// The first number in a variable such as OMP_NUM_THREADS=4,2; infinite if it has none.
double VariableLimit(const char* name) {
  const char* const text = std::getenv(name);
  const double limit = text != nullptr ? std::strtod(text, nullptr) : 0;
  return limit >= 1 ? limit : kInfinity;
}

double AddressSpaceLimit() {
  double least = kInfinity;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      least = std::min(least, static_cast<double>(limit.rlim_cur));
  }
  return least;
}

}  // namespace

int AllowedThreads() {
  static const double quota =
      std::min(Quota(GroupLimit("cpu.max"), GroupLimit("cpu.max", 1)),
               Quota(GroupLimit("cpu/cpu.cfs_quota_us"), GroupLimit("cpu/cpu.cfs_period_us")));
  cpu_set_t allowed;
  const double processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                ? CPU_COUNT(&allowed)
                                : std::thread::hardware_concurrency();
  return static_cast<int>(
      std::min({processors, std::ceil(quota), VariableLimit("OMP_NUM_THREADS"),
                VariableLimit("OMP_THREAD_LIMIT"), VariableLimit("LOKY_MAX_CPU_COUNT")}));
}

double AllowedMemory() {
  static const double installed =
      std::min({static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
                GroupLimit("memory.max"), GroupLimit("memory/memory.limit_in_bytes")});
  return std::min(installed, AddressSpaceLimit());
}

bool AddressSpaceIsLimited() { return std::isfinite(AddressSpaceLimit()); }

bool HasRoomFor(double bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  void* const room = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return room != MAP_FAILED && munmap(room, size) == 0;
}

void OnOneProcessor(const std::function<void()>& work) {
  cpu_set_t all;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  const bool pinned =
      sched_getaffinity(0, sizeof all, &all) == 0 && sched_setaffinity(0, sizeof one, &one) == 0;
  work();
  if (pinned) sched_setaffinity(0, sizeof all, &all);
}

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace rbfnet
