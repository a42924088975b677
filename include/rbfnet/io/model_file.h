// The model file: the same from C++, Python and the command line, and exact to the bit.
#pragma once

#include <filesystem>

#include "rbfnet/training/fit.h"

namespace rbfnet {

/// A failure leaves any file at `path` as it was.
/// @throws FileError
void Save(const Model& model, const std::filesystem::path& path);

/// Runs no code from the file.
/// @throws FileError, or InvalidData if it is foreign, damaged or from a newer release.
[[nodiscard]] Model Load(const std::filesystem::path& path);

[[nodiscard]] std::string Serialize(const Model& model);
[[nodiscard]] Model Deserialize(std::string_view bytes);

/// These also keep what PartialFit needs: the sums, and a few thousand training rows. Load reads
/// such a file too, and LoadResumable an ordinary one, without a memory.
void SaveResumable(const FitResult& fit, const std::filesystem::path& path);
[[nodiscard]] FitResult LoadResumable(const std::filesystem::path& path);
[[nodiscard]] std::string SerializeResumable(const FitResult& fit);
[[nodiscard]] FitResult DeserializeResumable(std::string_view bytes);

}  // namespace rbfnet
