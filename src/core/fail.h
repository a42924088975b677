#pragma once

#include <system_error>
#include <utility>

#include "core/format.h"
#include "rbfnet/core/error.h"

namespace rbfnet {

template <class Kind = InvalidData, class... Args>
[[noreturn]] void Fail(std::format_string<Args...> message, Args&&... args) {
  throw Kind(Format(message, std::forward<Args>(args)...));
}

/// What `errno` says.
inline std::string SystemMessage() { return std::generic_category().message(errno); }

}  // namespace rbfnet
