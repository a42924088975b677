// What the operating system grants this process.
#pragma once

namespace rbfnet {

/// Processors, under affinity and any container quota.
int AllowedThreads();

/// Bytes, under physical memory, `ulimit -v` and any container limit.
double AllowedMemory();

/// Seconds on a steady clock.
double Now();

}  // namespace rbfnet
