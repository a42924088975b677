// Comparing and quoting the user's text.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "core/format.h"

namespace rbfnet {

/// Without the spaces around it, no-break ones included.
std::string_view Trim(std::string_view text);

/// Lower case, with one form for each accented or full-width letter.
std::string Lower(std::string_view text);

/// Equal for names that differ only in letter case, spaces and underscores.
std::string NameKey(std::string_view name);

/// `name`, or if that is taken "name.1", "name.2" and so on. It joins those taken.
std::string ClaimName(const std::string& name, std::set<std::string>& taken);

/// With control characters as spaces, so that it cannot break a line or steer a terminal.
std::string Printable(std::string_view text);

/// For messages: printable, cut if long, and in quotes.
std::string Quoted(std::string_view text);
std::string QuotedList(std::span<const std::string> texts);

/// And free of NUL.
bool IsAscii(std::string_view text);

}  // namespace rbfnet
