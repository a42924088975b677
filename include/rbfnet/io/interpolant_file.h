// An interpolant in the model file's format, with the same guarantees.
#pragma once

#include <filesystem>
#include <string>

#include "rbfnet/interpolation/interpolant.h"

namespace rbfnet {

struct SavedInterpolant {
  Interpolant interpolant;
  std::string layout = {};  ///< Whatever the caller needs to shape its values; Python keeps their
                            ///< shape and type here.
};

[[nodiscard]] std::string Serialize(const SavedInterpolant& saved);
[[nodiscard]] SavedInterpolant DeserializeInterpolant(std::string_view bytes);

void Save(const SavedInterpolant& saved, const std::filesystem::path& path);
[[nodiscard]] SavedInterpolant LoadInterpolant(const std::filesystem::path& path);

}  // namespace rbfnet
