#include "core/pool.h"

#include <exception>
#include <limits>
#include <utility>

#include "core/machine.h"

namespace rbfnet {
namespace {

constexpr double kSpinSeconds = 300e-6;  // Longer than the gap between two minibatches.
constexpr Index kNoFailure = std::numeric_limits<Index>::max();

struct Abandoned {};

}  // namespace

struct Pool::Job {
  const Pool* pool;
  Index count;
  const std::function<void(Index)>& task;
  const std::function<void()>& poll;
  const Frame* parent;

  std::atomic<Index> next = 1;  // The first is for the thread that started the job.
  std::atomic<int> guests = 0;
  std::atomic<Index> failed_task = kNoFailure;
  std::exception_ptr failure = {};
};

struct Pool::Frame {
  Job& job;
  Index task;
};

thread_local const Pool::Frame* Pool::frame_ = nullptr;
thread_local const Pool* Pool::served_ = nullptr;

void Pool::Signal(const auto& change) {
  {
    const std::scoped_lock lock(mutex_);
    change();
  }
  changed_.notify_all();
}

bool Pool::Await(const auto& ready) {
  for (const double end = Now() + kSpinSeconds; Now() < end; std::this_thread::yield()) {
    if (ready()) return true;
  }
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::duration<double>(kPollSeconds), ready);
}

// Keeps the exception in flight, unless an earlier task has one.
void Pool::Record(Job& job, Index task) {
  const std::scoped_lock lock(mutex_);
  if (task >= job.failed_task) return;
  job.failed_task = task;
  job.failure = std::current_exception();
}

void Pool::Attempt(Job& job, Index task, const auto& work) {
  const Frame frame{job, task};
  const Frame* const outer = std::exchange(frame_, &frame);
  try {
    work();
  } catch (...) {
    Record(job,
           task);  // An abandoned task comes after the one that failed, so it is never the cause.
  }
  frame_ = outer;
}

void Pool::Drain(Job& job, Index first) {
  for (Index i = first; i < job.count; i = job.next++) {
    if (job.failed_task < i) continue;
    Attempt(job, i, [&] {
      job.poll();
      job.task(i);
    });
  }
}

bool Pool::Help() {
  Job* job = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find_if(open_, [](const Job* open) { return open->next < open->count; });
    if (found == open_.end()) return false;
    job = *found;
    ++job->guests;
  }
  Drain(*job, job->next++);
  Signal([&] { --job->guests; });
  return true;
}

void Pool::Serve() {
  served_ = this;
  while (!closing_) {
    if (const Index seen = opened_; !Help()) Await([&] { return closing_ || opened_ != seen; });
  }
}

Pool::Pool(int helpers) {
  try {
    while (std::ssize(helpers_) < helpers) helpers_.emplace_back([this] { Serve(); });
  } catch (const std::exception&) {
    // Results do not depend on the count, so go on with the threads that started.
    helpers_.shrink_to_fit();
  }
}

Pool::~Pool() {
  Signal([&] { closing_ = true; });
}

void Pool::Run(Index count, const std::function<void(Index)>& task,
               const std::function<void()>& poll) {
  Job job{this, count, task, poll, frame_};
  Signal([&] {
    open_.push_back(&job);
    ++opened_;
  });
  Drain(job, 0);
  {
    const std::scoped_lock lock(mutex_);
    std::erase(open_, &job);
  }
  // Within a task, helping elsewhere could keep this job waiting long after it is done.
  const bool may_help = job.parent == nullptr;
  while (job.guests > 0) {
    if (const Index seen = opened_; !may_help || !Help()) {
      if (!Await([&] { return job.guests == 0 || (may_help && opened_ != seen); }))
        Attempt(job, -1, poll);
    }
  }
  if (job.failure) std::rethrow_exception(job.failure);
}

bool Pool::OnHelper() const { return served_ == this; }
bool Pool::InTaskOfAnother(const Pool* pool) {
  return frame_ != nullptr && frame_->job.pool != pool;
}

void Pool::ThrowIfAbandoned() const {
  for (const Frame* frame = frame_; frame != nullptr && frame->job.pool == this;
       frame = frame->job.parent) {
    if (frame->job.failed_task < frame->task) throw Abandoned{};
  }
}

void Pool::StopAll() {
  for (const Frame* frame = frame_; frame != nullptr && frame->job.pool == this;
       frame = frame->job.parent)
    Record(frame->job, -1);
}

}  // namespace rbfnet
