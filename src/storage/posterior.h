// How a model's doubts about its function are stored.
#pragma once

#include "storage/parts.h"

namespace rbfnet::io {

void PutPosteriors(const Profile& profile, Json& json, Tensors& tensors);
void GetPosteriors(const Json& json, const Tensors& tensors, Profile& profile);

}  // namespace rbfnet::io
