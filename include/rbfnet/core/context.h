// What one call may use: threads, memory, and a way to report and be stopped.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

class Pool;

/// Callbacks run only on the thread that made the call, and may throw to stop it.
struct ContextOptions {
  /// Zero means all that affinity and container limits allow; -1 too, -2 all but one.
  int threads = 0;

  /// Bytes of working memory. Zero means most of what the process may have.
  double memory = 0;

  /// Called every few hundredths of a second during long work.
  std::function<void()> poll = {};

  /// Called as work advances, with the fraction of the stage that is done.
  std::function<void(std::string_view stage, double done)> progress = {};

  /// Called with what the user should know, such as a column that was left out.
  std::function<void(std::string_view)> note = {};
};

/// Starts threads only when a job needs them and joins them when it is
/// destroyed, so none outlives a call and `fork` is safe. One thread uses a
/// context at a time; the tasks that it runs may use it too.
class Context {
 public:
  explicit Context(ContextOptions options = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  int threads() const;
  double memory() const;

  /// Runs task(0) ... task(count - 1) in any order, the first on this thread. A task may do so too,
  /// and idle threads then join in. If tasks throw, the exception of the lowest index is rethrown.
  void ParallelFor(Index count, const std::function<void(Index)>& task) const;

  /// Covers [0, count) with calls of task(first, size), sized from the rough
  /// number of operations per item. The split never depends on the threads.
  void ParallelRanges(Index count, Index cost, const std::function<void(Index, Index)>& task) const;

  /// Throws if the call should stop. Cheap enough for any outer loop.
  void Poll() const;
  void Progress(std::string_view stage, double done) const;
  void Note(std::string_view text) const;

  /// @throws TooLarge, with `advice`, if `bytes` is over the budget.
  void RequireMemory(double bytes, std::string_view purpose, std::string_view advice) const;

  /// Searches and descents stop with what they have once time is out. Steps that cannot be left
  /// out may go on to `grace` times the limit. With no TimeLimit, the time is infinite.
  double SecondsLeft(double grace = 1) const;
  bool OutOfTime(double grace = 1) const { return SecondsLeft(grace) <= 0; }

  /// While one lives, work has this many seconds. It is made outside any parallel task.
  class TimeLimit {
   public:
    TimeLimit(const Context& context, double seconds);
    TimeLimit(const TimeLimit&) = delete;
    TimeLimit& operator=(const TimeLimit&) = delete;
    ~TimeLimit() { context_.time_limit_ = outer_; }

   private:
    friend Context;
    const Context& context_;
    const TimeLimit* outer_;
    double start_;
    double seconds_;
  };

  /// While one lives, the progress that work reports is taken to run from `from` to `to`.
  class Part {
   public:
    Part(const Context& context, double from, double to);
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    ~Part() { context_.part_ = outer_; }

   private:
    const Context& context_;
    std::pair<double, double> outer_;
  };

 private:
  bool OnCallingThread() const;

  ContextOptions options_;
  mutable int threads_ = 0;
  mutable double next_poll_ = 0;
  mutable std::pair<double, double> part_ = {0, 1};
  mutable const TimeLimit* time_limit_ = nullptr;
  mutable std::unique_ptr<Pool> pool_;
};

}  // namespace rbfnet
