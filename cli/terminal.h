// Standard error and Ctrl-C.
#pragma once

#include <string_view>

#include "rbfnet/core/context.h"

namespace rbfnet::cli {

struct Interrupted {};

/// Prints a line to standard error, in place of any progress bar.
void Say(std::string_view line);

/// Draws a progress bar if standard error is a terminal and the work is not over at once.
void ShowProgress(std::string_view stage, double done);
void ClearProgress();

/// From now on Ctrl-C makes the returned context's calls throw Interrupted.
ContextOptions TerminalOptions(int threads, double memory);

}  // namespace rbfnet::cli
