#include "cli/command.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::cli {

Command ExportCommand() {
  using enum Option::Use;
  return {"export",
          "Write the model as C, ONNX or a fuzzy system",
          "rbfnet export concrete.rbf -o concrete.h",
          {{"model", "A model file", kRequired},
           {"-o,--output", "The file to write: .h, .onnx, .fis or .fll", kRequired},
           {"--float32", "Make a C header in single precision, if that is accurate enough", kFlag}},
          [](const Arguments& arguments, const Context& /*context*/) {
            const std::string output = arguments.Output();
            Export(Load(arguments.Text("model")), output,
                   {arguments.Has("--float32"), arguments.extensions.onnx});
          }};
}

}  // namespace rbfnet::cli
