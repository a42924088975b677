// Phrases that several subcommands print.
#pragma once

#include <string>

#include "rbfnet/model/model.h"

namespace rbfnet::cli {

/// The lines that `fit` ends with and `info` begins with.
std::string Overview(const Model& model);

}  // namespace rbfnet::cli
