// The kinds of model that a file can hold.
#pragma once

#include "core/fail.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "rbfnet/io/interpolant_file.h"
#include "rbfnet/training/fit.h"
#include "storage/tensor_file.h"

namespace rbfnet::io {

inline constexpr const char* kNetworkKind = "network";
inline constexpr const char* kInterpolantKind = "interpolant";

FitResult FitFrom(const TensorFile& file);
SavedInterpolant InterpolantFrom(const TensorFile& file);

inline void SaveBytes(const std::filesystem::path& path, std::string_view bytes) {
  RequireModelName(path);
  WriteFile(path, bytes);
}

/// What `restore` makes of a file, with its name in any complaint.
auto Open(const std::filesystem::path& path, const auto& restore) {
  try {
    return restore(DecodeTensors(ReadFile(path, Context().memory() / 3)));
  } catch (const InvalidData& error) {
    Fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace rbfnet::io
