#pragma once

#include <fmt/core.h>

#include <utility>

#include "rbfnet/core/error.h"

namespace rbfnet {

template <class Kind = InvalidData, class... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace rbfnet
