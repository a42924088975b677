// The spellings of enumerators, shared by options, messages and the model file.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/fail.h"

namespace rbfnet {

/// One name for each enumerator, in the order of their declaration.
template <class Enum, std::size_t kCount>
struct Names {
  std::array<std::string_view, kCount> names;

  std::string operator[](Enum value) const {
    return std::string(names[static_cast<std::size_t>(value)]);
  }

  std::string List() const {
    std::string list;
    for (const std::string_view name : names) list.append(list.empty() ? "" : ", ").append(name);
    return list;
  }

  template <class Kind = InvalidOption>
  Enum Parse(std::string_view what, std::string_view text) const {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) Fail<Kind>("{} must be one of {}; got '{}'", what, List(), text);
    return static_cast<Enum>(found - names.begin());
  }
};

}  // namespace rbfnet
