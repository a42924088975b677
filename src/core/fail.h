#pragma once

#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "rbfnet/core/error.h"

namespace rbfnet {

template <class Kind = InvalidData, class... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

/// What `errno` says.
inline std::string SystemMessage() { return std::generic_category().message(errno); }

}  // namespace rbfnet
