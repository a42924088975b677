#include "rbfnet/io/export.h"

#include "core/fail.h"
#include "core/output_file.h"
#include "core/suffixes.h"

namespace rbfnet {

void Export(const Model& model, const std::filesystem::path& path, const ExportOptions& options) {
  const std::string suffix = SuffixOf(path);
  if (model.outputs().names.empty())
    Fail("this model is a hidden layer alone, so it has no answer to export");
  if (options.float32 && suffix != ".h") Fail<InvalidOption>("float32 is only for a C header (.h)");
  if (suffix == ".h") {
    WriteFile(path, ToCHeader(model, path.stem().string(), options.float32));
  } else if (suffix == ".fll" || suffix == ".fis") {
    WriteFile(path, suffix == ".fll" ? ToFll(model) : ToFis(model));
  } else if (suffix != ".onnx") {
    Fail<InvalidOption>("the suffix of {} must be .h, .onnx, .fis or .fll", path.string());
  } else if (options.onnx) {
    WriteFile(path, options.onnx(model));
  } else {
    Fail(
        "ONNX needs Python's libraries: pip install 'rbfnet[onnx]', and use the rbfnet command "
        "that it installs");
  }
}

}  // namespace rbfnet
