#include "rbfnet/io/interpolant_file.h"

#include <nlohmann/json.hpp>

#include "core/file.h"
#include "io/tensor_file.h"
#include "kernels/basis_names.h"

namespace rbfnet {
namespace {
constexpr std::string_view kInterpolantKind = "interpolant";
}  // namespace

std::string Serialize(const SavedInterpolant& saved) {
  const Interpolant& interpolant = saved.interpolant;
  const InterpolationOptions& options = interpolant.options();
  const nlohmann::ordered_json json = {{"kernel", kBasisNames[options.kernel]},
                                       {"degree", options.degree.value_or(0)},
                                       {"neighbors", options.neighbors.value_or(0)},
                                       {"epsilon", options.epsilon.value_or(1)},
                                       {"tolerance", options.tolerance},
                                       {"residual", interpolant.residual()},
                                       {"layout", saved.layout}};
  auto [kernel, polynomial, residual] = interpolant.coefficients();
  return EncodeTensors({std::string(kInterpolantKind),
                        json.dump(),
                        {{"sites", interpolant.sites()},
                         {"values", interpolant.values()},
                         {"smoothing", Matrix(AsRow(options.smoothing))},
                         {"coefficients", std::move(kernel)},
                         {"polynomial", std::move(polynomial)}}});
}

SavedInterpolant DeserializeInterpolant(std::string_view bytes) {
  TensorFile file = DecodeTensors(bytes);
  if (file.kind != kInterpolantKind) Fail("the model file does not hold an interpolant");
  try {
    const auto json = nlohmann::ordered_json::parse(file.description);
    const std::span<const double> smoothing = file.tensors["smoothing"].flat();
    InterpolationOptions options{.kernel = kBasisNames.Parse<InvalidData>(
                                     "the kernel", json.at("kernel").get<std::string>()),
                                 .epsilon = json.at("epsilon").get<double>(),
                                 .smoothing = {smoothing.begin(), smoothing.end()},
                                 .degree = json.at("degree").get<int>(),
                                 .tolerance = json.at("tolerance")};
    if (json.at("neighbors") > 0) options.neighbors = json.at("neighbors").get<Index>();
    const Interpolant::Coefficients coefficients{file.tensors["coefficients"],
                                                 file.tensors["polynomial"], json.at("residual")};
    return {Interpolant(file.tensors["sites"], file.tensors["values"], options, coefficients),
            json.at("layout")};
  } catch (const nlohmann::ordered_json::exception&) {
    Fail("the model file is damaged (its description cannot be read); copy it again or refit");
  }
}

void Save(const SavedInterpolant& saved, const std::filesystem::path& path) {
  WriteFile(path, Serialize(saved));
}

SavedInterpolant LoadInterpolant(const std::filesystem::path& path) {
  return DeserializeInterpolant(ReadFile(path, Context().memory() / 3));
}

bool HoldsInterpolant(const std::filesystem::path& path) {
  return DecodeTensors(ReadFile(path, Context().memory() / 3)).kind == kInterpolantKind;
}

}  // namespace rbfnet
