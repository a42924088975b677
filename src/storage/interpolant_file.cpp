#include "rbfnet/io/interpolant_file.h"

#include "basis/facts.h"
#include "storage/kinds.h"
#include "storage/parts.h"

namespace rbfnet {

SavedInterpolant io::InterpolantFrom(const TensorFile& file) try {
  const auto& [kind, description, tensors] = file;
  if (kind != kInterpolantKind) Fail("the model file does not hold an interpolant");
  const Json json = Json::parse(description);
  InterpolationOptions options{
      .kernel = kBasisNames.Parse<InvalidData>("the kernel", json.at("kernel").get<std::string>()),
      .epsilon = json.at("epsilon").get<double>(),
      .smoothing = GetVector(tensors, "smoothing"),
      .degree = json.at("degree").get<int>(),
      .tolerance = json.at("tolerance"),
      .repeats_are_neighbors = json.value("repeats_are_neighbors", false)};
  if (json.at("neighbors") > 0) options.neighbors = json.at("neighbors").get<Index>();
  const Interpolant::Coefficients coefficients{Get(tensors, "coefficients"),
                                               Get(tensors, "polynomial"), json.at("residual")};
  return {Interpolant(Get(tensors, "sites"), Get(tensors, "values"), options, coefficients),
          json.at("layout")};
} catch (const Json::exception&) {
  FailInconsistent();
}

std::string Serialize(const SavedInterpolant& saved) {
  const Interpolant& interpolant = saved.interpolant;
  const InterpolationOptions& options = interpolant.options();
  const io::Json json = {{"kernel", kBasisNames[options.kernel]},
                         {"degree", options.degree.value_or(0)},
                         {"neighbors", options.neighbors.value_or(0)},
                         {"epsilon", options.epsilon.value_or(1)},
                         {"tolerance", options.tolerance},
                         {"repeats_are_neighbors", options.repeats_are_neighbors},
                         {"residual", interpolant.residual()},
                         {"layout", saved.layout}};
  auto [kernel, polynomial, residual] = interpolant.coefficients();
  return EncodeTensors({io::kInterpolantKind,
                        io::Text(json),
                        {{"sites", interpolant.sites()},
                         {"values", interpolant.values()},
                         {"smoothing", io::RowOf(options.smoothing)},
                         {"coefficients", std::move(kernel)},
                         {"polynomial", std::move(polynomial)}}});
}

SavedInterpolant DeserializeInterpolant(std::string_view bytes) {
  return io::InterpolantFrom(DecodeTensors(bytes));
}

void Save(const SavedInterpolant& saved, const std::filesystem::path& path) {
  io::SaveBytes(path, Serialize(saved));
}

SavedInterpolant LoadInterpolant(const std::filesystem::path& path) {
  return io::Open(path, io::InterpolantFrom);
}

}  // namespace rbfnet
