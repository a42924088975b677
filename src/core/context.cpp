#include "rbfnet/core/context.h"

#include <utility>

#include "core/fail.h"
#include "core/machine.h"
#include "core/numeric.h"
#include "core/pool.h"

namespace rbfnet {
namespace {

constexpr Index kOperationsPerTask = 2'000'000;
constexpr int kMaxThreads = 1024;

// A thread reserves half of this for its stack, its heap and OpenBLAS's buffer. The data needs
// the rest.
constexpr double kAddressSpacePerThread = 500e6;

}  // namespace

Context::Context(ContextOptions options) : options_(std::move(options)) {}
Context::~Context() = default;

int Context::threads() const {
  if (threads_ == 0) {
    const int asked = options_.threads;
    threads_ =
        std::clamp(asked > 0 ? asked : AllowedThreads() + std::min(asked + 1, 0), 1, kMaxThreads);
    while (threads_ > 1 && AddressSpaceIsLimited() &&
           !HasRoomFor(threads_ * kAddressSpacePerThread))
      --threads_;
  }
  return threads_;
}

double Context::memory() const {
  return options_.memory > 0 ? options_.memory : 0.75 * AllowedMemory();
}

void Context::ParallelFor(Index count, const std::function<void(Index)>& task) const {
  if (count <= 1 || Pool::InTaskOfAnother(pool_.get()) || threads() == 1) {
    for (Index i = 0; i < count; ++i) {
      if (i > 0) Poll();
      task(i);
    }
    return;
  }
  if (!pool_) pool_ = std::make_unique<Pool>(threads() - 1);
  pool_->Run(count, task, [this] { Poll(); });
}

void Context::ParallelRanges(Index count, Index cost,
                             const std::function<void(Index, Index)>& task) const {
  constexpr Index kGrain = 32;  // Whole tiles of rows.
  const Index size = kGrain * CeilDiv(kOperationsPerTask, kGrain * std::max<Index>(cost, 1));
  ParallelFor(CeilDiv(count, size),
              [&](Index i) { task(i * size, std::min(size, count - i * size)); });
}

bool Context::OnCallingThread() const { return !pool_ || !pool_->OnHelper(); }

void Context::Poll() const {
  if (pool_) pool_->ThrowIfAbandoned();
  if (!OnCallingThread() || !options_.poll || Now() < next_poll_) return;
  next_poll_ = Now() + Pool::kPollSeconds;
  try {
    options_.poll();
  } catch (...) {
    if (pool_) pool_->StopAll();
    throw;
  }
}

void Context::Progress(std::string_view stage, double done) const {
  Poll();
  if (OnCallingThread() && options_.progress)
    options_.progress(stage, std::lerp(part_.first, part_.second, done));
}

double Context::SecondsLeft(double grace) const {
  if (time_limit_ == nullptr || std::isinf(time_limit_->seconds_)) return kInfinity;
  return time_limit_->start_ + grace * time_limit_->seconds_ - Now();
}

Context::TimeLimit::TimeLimit(const Context& context, double seconds)
    : context_(context),
      outer_(std::exchange(context.time_limit_, this)),
      start_(Now()),
      seconds_(seconds) {}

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
