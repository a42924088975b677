#pragma once

#include <memory>
#include <mutex>

namespace rbfnet {

/// A value that the first thread to need it builds, from the arguments that it passes.
template <class T>
class Lazy {
 public:
  const T& Get(const auto&... arguments) const {
    if (const std::scoped_lock lock(mutex_); value_) return *value_;
    // Built outside the lock: a build may poll, and a poll may wait for a thread that wants the
    // lock.
    auto built = std::make_unique<T>(arguments...);
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::move(built);
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::unique_ptr<T> value_;
};

}  // namespace rbfnet
