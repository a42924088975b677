// Meshes and scans in the formats that other programs use.
#pragma once

#include <filesystem>

#include "rbfnet/meshes/isosurface.h"
#include "rbfnet/table/table.h"

namespace rbfnet {

/// Whether the name ends in .ply or .obj.
bool IsMeshName(const std::filesystem::path& path);

/// As binary PLY or as OBJ, by the name. Both keep every digit, as map coordinates need.
/// @throws InvalidOption for another name, InvalidData, FileError.
void Save(const Mesh& mesh, const std::filesystem::path& path);

/// The vertices of a PLY file, text or binary, with a column for each property.
/// @throws InvalidData, FileError, TooLarge.
[[nodiscard]] Table ReadPly(const std::filesystem::path& path, const Context& context = Context());

/// The same for bytes in memory; `source` names them in messages.
[[nodiscard]] Table ParsePly(std::string_view bytes, const std::string& source);

}  // namespace rbfnet
