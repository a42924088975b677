// The model file: the same from C++, Python and the command line, and exact to the bit.
#pragma once

#include <filesystem>

#include "rbfnet/model/model.h"

namespace rbfnet {

/// A failure leaves any file at `path` as it was.
/// @throws FileError
void Save(const Model& model, const std::filesystem::path& path);

/// Runs no code from the file.
/// @throws FileError, or InvalidData if it is foreign, damaged or from a newer release.
[[nodiscard]] Model Load(const std::filesystem::path& path);

[[nodiscard]] std::string Serialize(const Model& model);
[[nodiscard]] Model Deserialize(std::string_view bytes);

}  // namespace rbfnet
