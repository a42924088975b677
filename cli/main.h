// The command line, as both the native program and Python's console script run it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rbfnet/model/model.h"

namespace rbfnet::cli {

/// The jobs that need Python's libraries. Each returns the bytes of a file.
struct Extensions {
  std::function<std::string(const Model&)> onnx = {};
  std::function<std::string(const Model&, const Matrix& raw, const Matrix& targets,
                            const std::string& format)>
      plot = {};
};

/// Takes the arguments after the program's name, and returns the exit status:
/// 0, 1 for bad data or a failure, 2 for bad usage, 130 after Ctrl-C.
int Main(std::vector<std::string> arguments, const Extensions& extensions = {});

}  // namespace rbfnet::cli
