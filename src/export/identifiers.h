// Names for exports, in which the user's text can never be mistaken for code.
#pragma once

#include <algorithm>
#include <string>

#include "core/format.h"

namespace rbfnet {

/// The ASCII letters and digits of `text`, with one underscore for each gap between them.
inline std::string Slug(std::string_view text) {
  std::string slug;
  for (const char c : text) {
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')) {
      slug += c;
    } else if (!slug.empty() && slug.back() != '_') {
      slug += '_';
    }
  }
  return slug.substr(0, slug.find_last_not_of('_') + 1);
}

/// Such as "x3_O2" for "O2 (%)". The number makes it unique, and never a keyword.
inline std::string Numbered(std::string_view prefix, std::ptrdiff_t number, std::string_view text) {
  const std::string slug = Slug(text).substr(0, 32);
  return Format("{}{}{}{}", prefix, number, slug.empty() ? "" : "_", slug);
}

}  // namespace rbfnet
