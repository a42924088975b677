// What the operating system grants this process.
#pragma once

#include <functional>

namespace rbfnet {

/// Processors, under affinity, any container quota and OpenMP's variables, which joblib sets too.
int AllowedThreads();

/// Bytes, under physical memory, `ulimit -v` and any container limit.
double AllowedMemory();

/// Whether `ulimit -v` or `ulimit -d` is set.
bool AddressSpaceIsLimited();

/// Whether this many more bytes could be mapped now.
bool HasRoomFor(double bytes);

/// Runs `work` while this thread is allowed only the processor that it is on.
void OnOneProcessor(const std::function<void()>& work);

/// Seconds on a steady clock.
double Now();

}  // namespace rbfnet
