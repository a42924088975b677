// The safetensors layout: the header's length, a JSON header, then float64 arrays.
#pragma once

#include <map>
#include <string>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

inline constexpr int kFormatVersion = 2;

struct TensorFile {
  std::string kind;         ///< What it holds, such as "network".
  std::string description;  ///< JSON, for what is not an array.
  std::map<std::string, Matrix> tensors;
};

std::string EncodeTensors(const TensorFile& file);

/// Writes the checksum in its place, if the bytes are long enough to have one.
std::string WithChecksum(std::string bytes);

/// Allocates no more than a small multiple of the bytes that it is given.
/// @throws InvalidData if they are foreign, damaged or from a newer version.
TensorFile DecodeTensors(std::string_view bytes);

}  // namespace rbfnet
