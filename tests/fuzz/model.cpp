// Any bytes give a model that can be used, or one of the library's own errors.
#include "rbfnet/rbfnet.h"
#include "storage/tensor_file.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data,
                                      std::size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace rbfnet;
  try {
    const std::string bytes = WithChecksum({data, size});  // Or hardly a change would get past it.
    if (DecodeTensors(bytes).kind == "interpolant")
      return DeserializeInterpolant(bytes).interpolant.sites().empty() ? -1 : 0;
    const Model model = Deserialize(bytes);
    Vector answer(model.network().outputs());
    model.PredictRow(Vector(model.encoder().columns().size(), 1), answer);
    (void)ToJson(model);
    (void)Serialize(model);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
