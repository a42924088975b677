#include "cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <set>

#include "core/format.h"
#include "core/machine.h"

namespace rbfnet::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<bool> bar_drawn = false;
std::atomic<double> next_draw = 0;

// Unwinding removes a half-written draft. If some step is deaf to polls, the alarm ends it.
void OnInterrupt(int /*signal*/) {
  if (interrupted.exchange(true)) _exit(130);
  alarm(1);
}

}  // namespace

void ClearProgress() {
  if (bar_drawn.exchange(false)) std::cerr << "\r\x1B[K";
  next_draw = 0;
}

void Say(std::string_view line) {
  ClearProgress();
  std::cerr << line << '\n';
}

void ShowProgress(std::string_view stage, double done) {
  constexpr int kWidth = 30;
  if (Now() < next_draw) return;
  const bool first = next_draw.exchange(Now() + 0.15) == 0;
  if (first || isatty(STDERR_FILENO) == 0) return;
  const std::string bar(static_cast<int>(kWidth * std::clamp(done, 0.0, 1.0)), '#');
  std::cerr << Format("\r[{:.<{}}] {:3.0f}% {}\x1B[K", bar, kWidth, 100 * done, stage);
  bar_drawn = true;
}

ContextOptions TerminalOptions(int threads, double memory) {
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, OnInterrupt);
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write past the limit fails, and is reported.
  return {.threads = threads,
          .memory = memory,
          .poll =
              [] {
                if (interrupted) throw Interrupted{};
              },
          .progress = ShowProgress,
          // Each block of a file may give the same note.
          .note =
              [said = std::set<std::string>()](std::string_view note) mutable {
                if (said.emplace(note).second) Say(Format("note: {}", note));
              }};
}

}  // namespace rbfnet::cli
