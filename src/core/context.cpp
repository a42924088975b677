#include "rbfnet/core/context.h"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "core/fail.h"
#include "core/machine.h"
#include "core/numeric.h"

namespace rbfnet {
namespace {

constexpr double kPollSeconds = 0.03;
constexpr double kSpinSeconds = 300e-6;  // Longer than the gap between two minibatches.
constexpr Index kOperationsPerTask = 2'000'000;
constexpr int kMaxThreads = 1024;

// Unwinds a task because one before it has failed.
struct Abandoned {};

thread_local bool is_helper = false;
thread_local Index running_task = -1;

}  // namespace

class Context::Pool {
 public:
  explicit Pool(int helpers) {
    try {
      while (std::ssize(helpers_) < helpers) helpers_.emplace_back([this] { Serve(); });
    } catch (const std::system_error&) {
      // Results do not depend on the count, so go on with the threads that started.
      helpers_.shrink_to_fit();
    }
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    Signal([&] { closing_ = true; });
  }

  void Run(const Context& context, Index count, const std::function<void(Index)>& task) {
    task_ = &task;
    count_ = count;
    next_ = 0;
    busy_ = std::ssize(helpers_);
    Signal([&] { ++round_; });
    Drain(&context);
    while (!Await([&] { return busy_ == 0; })) Attempt(-1, [&] { context.Poll(); });
    failed_task_ = kNoFailure;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  bool FailedBefore(Index task) const { return failed_task_ < task; }

  // Keeps the exception in flight, unless an earlier task has one.
  void Record(Index task) {
    const std::scoped_lock lock(mutex_);
    if (task >= failed_task_) return;
    failed_task_ = task;
    failure_ = std::current_exception();
  }

 private:
  static constexpr Index kNoFailure = std::numeric_limits<Index>::max();

  void Signal(const auto& change) {
    {
      const std::scoped_lock lock(mutex_);
      change();
    }
    changed_.notify_all();
  }

  bool Await(const auto& ready) {
    for (const double end = Now() + kSpinSeconds; Now() < end; std::this_thread::yield()) {
      if (ready()) return true;
    }
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::duration<double>(kPollSeconds), ready);
  }

  void Attempt(Index task, const auto& work) {
    try {
      work();
    } catch (const Abandoned&) {
      return;
    } catch (...) {
      Record(task);
    }
  }

  void Drain(const Context* polled) {
    for (Index i = next_++; i < count_ && !FailedBefore(i); i = next_++) {
      running_task = i;
      Attempt(i, [&] {
        if (polled != nullptr) polled->Poll();
        (*task_)(i);
      });
    }
    running_task = -1;
  }

  void Serve() {
    is_helper = true;
    for (Index served = 0; !closing_;) {
      if (!Await([&] { return closing_ || round_ != served; }) || closing_) continue;
      ++served;
      Drain(nullptr);
      Signal([&] { --busy_; });
    }
  }

  const std::function<void(Index)>* task_ = nullptr;
  Index count_ = 0;
  std::atomic<Index> next_ = 0;
  std::atomic<Index> round_ = 0;
  std::atomic<Index> busy_ = 0;
  std::atomic<Index> failed_task_ = kNoFailure;
  std::atomic<bool> closing_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::jthread> helpers_;  // Last, so that they join before the rest is destroyed.
};

Context::Context(ContextOptions options) : options_(std::move(options)) {}
Context::~Context() = default;

int Context::threads() const {
  if (threads_ == 0) {
    const int asked = options_.threads;
    threads_ =
        std::clamp(asked > 0 ? asked : AllowedThreads() + std::min(asked + 1, 0), 1, kMaxThreads);
  }
  return threads_;
}

double Context::memory() const {
  return options_.memory > 0 ? options_.memory : 0.75 * AllowedMemory();
}

void Context::ParallelFor(Index count, const std::function<void(Index)>& task) const {
  if (count <= 1 || running_task >= 0 || threads() == 1) {
    for (Index i = 0; i < count; ++i) {
      if (i > 0) Poll();
      task(i);
    }
    return;
  }
  if (!pool_) pool_ = std::make_unique<Pool>(threads() - 1);
  pool_->Run(*this, count, task);
}

void Context::ParallelRanges(Index count, Index cost,
                             const std::function<void(Index, Index)>& task) const {
  constexpr Index kGrain = 32;  // Whole tiles of rows.
  const Index size = kGrain * CeilDiv(kOperationsPerTask, kGrain * std::max<Index>(cost, 1));
  ParallelFor(CeilDiv(count, size),
              [&](Index i) { task(i * size, std::min(size, count - i * size)); });
}

bool Context::OnCallingThread() const { return !is_helper || !pool_; }

void Context::Poll() const {
  if (pool_ && pool_->FailedBefore(running_task)) throw Abandoned{};
  if (!OnCallingThread() || !options_.poll || Now() < next_poll_) return;
  next_poll_ = Now() + kPollSeconds;
  try {
    options_.poll();
  } catch (...) {
    if (pool_ && running_task >= 0) pool_->Record(-1);  // Stops every task, not only later ones.
    throw;
  }
}

void Context::Progress(std::string_view stage, double done) const {
  Poll();
  if (OnCallingThread() && options_.progress)
    options_.progress(stage, std::lerp(part_.first, part_.second, done));
}

Context::Part::Part(const Context& context, double from, double to)
    : context_(context), outer_(context.part_) {
  context.part_ = {std::lerp(outer_.first, outer_.second, from),
                   std::lerp(outer_.first, outer_.second, to)};
}

void Context::Note(std::string_view text) const {
  if (options_.note) options_.note(text);
}

void Context::RequireMemory(double bytes, std::string_view purpose, std::string_view advice) const {
  constexpr double kNeverRefused = 1e6;  // Spares small calls a question to the system.
  if (bytes > kNeverRefused && bytes > memory()) {
    Fail<TooLarge>("{} needs {:.3g} GB of memory, and {:.3g} GB is allowed; {}", purpose,
                   bytes / 1e9, memory() / 1e9, advice);
  }
}

}  // namespace rbfnet
