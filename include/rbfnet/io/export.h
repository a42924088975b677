// The model for other runtimes. Each export takes raw rows (see table/input_map.h)
// and throws InvalidData, with the reason, for a model that it cannot express.
#pragma once

#include <filesystem>

#include "rbfnet/model/model.h"

namespace rbfnet {

/// C99 that defines `<name>_predict`, `<name>_covered` and, for a regression, `<name>_interval`. It
/// allocates nothing and needs only <math.h> and <float.h>. In `float32` it is refused if rounding
/// would cost more than a thousandth of the target's standard deviation.
[[nodiscard]] std::string ToCHeader(const Model& model, std::string_view name = "model",
                                    bool float32 = false);

/// For fuzzylite. A classifier's outputs are its scores, then its probabilities.
[[nodiscard]] std::string ToFll(const Model& model);

/// For MATLAB and Octave. A classifier's outputs are its scores; the largest wins.
[[nodiscard]] std::string ToFis(const Model& model);

struct ExportOptions {
  bool float32 = false;
  std::function<std::string(const Model&)> onnx = {};  ///< The Python package supplies this.
};

/// Chooses by the suffix: .h, .onnx, .fis or .fll. A failure leaves any file at `path` as it was.
void Export(const Model& model, const std::filesystem::path& path,
            const ExportOptions& options = {});

}  // namespace rbfnet
