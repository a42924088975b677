// Phrases that several subcommands print.
#pragma once

#include <string>

#include "rbfnet/model/model.h"

namespace rbfnet::cli {

/// Such as "RMSE 4.21" or "3.5% wrong".
std::string ErrorText(const Model& model, double error);

/// The lines that `fit` ends with and `info` begins with.
std::string Overview(const Model& model);

}  // namespace rbfnet::cli
