// What a file's name says that it holds. We neither read nor write a file against its name.
#pragma once

#include <filesystem>
#include <string>

namespace rbfnet {

/// In lower case, with its dot. Empty if there is none, or only a random tail such as mktemp's.
std::string SuffixOf(const std::filesystem::path& path);

/// The same, looking past any ".gz".
std::string ContentSuffixOf(const std::filesystem::path& path);

enum class TableFormat { kText, kParquet, kWorkbook };
TableFormat TableFormatOf(const std::filesystem::path& path);

/// @throws InvalidData if the name, less any ".gz", is that of a format other than delimited text.
void RequireTextName(const std::filesystem::path& path);

/// The delimiter for a table that is written under this name.
/// @throws InvalidOption if the name promises anything but delimited text.
char DelimiterForName(const std::filesystem::path& path);

/// @throws InvalidOption if the name is that of a format other than the model file's.
void RequireModelName(const std::filesystem::path& path);

}  // namespace rbfnet
