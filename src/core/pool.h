// The threads of one Context.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// Whoever starts a job works through it, and any idle thread helps, oldest job first.
class Pool {
 public:
  static constexpr double kPollSeconds = 0.03;

  explicit Pool(int helpers);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// Calls `poll` between tasks and while it waits.
  void Run(Index count, const std::function<void(Index)>& task, const std::function<void()>& poll);

  bool OnHelper() const;
  static bool InTaskOfAnother(const Pool* pool);

  /// Unwinds this thread's task if one before it, or before one that it is part of, has failed.
  void ThrowIfAbandoned() const;

  /// Makes the exception in flight the failure of every task, not only of later ones.
  void StopAll();

 private:
  struct Job;
  struct Frame;

  static thread_local const Frame* frame_;  // The task that this thread is in.
  static thread_local const Pool* served_;  // The pool whose helper this thread is.

  bool Await(const auto& ready);
  void Signal(const auto& change);
  void Attempt(Job& job, Index task, const auto& work);
  void Record(Job& job, Index task);
  void Drain(Job& job, Index first);
  bool Help();
  void Serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Job*> open_;
  std::atomic<Index> opened_ = 0;  // Ever.
  std::atomic<bool> closing_ = false;
  std::vector<std::jthread> helpers_;  // Last, so that they join before the rest is destroyed.
};

}  // namespace rbfnet
