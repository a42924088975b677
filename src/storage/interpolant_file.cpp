#include "rbfnet/io/interpolant_file.h"

#include "basis/facts.h"
#include "storage/kinds.h"
#include "storage/parts.h"

namespace rbfnet {

namespace io {
namespace {

// The first part has no prefix, and its description is the file's own.
std::string PrefixOf(std::size_t part) { return part == 0 ? "" : Format("part{}_", part); }

Json Described(const InterpolationOptions& options, const std::string& prefix, Tensors& tensors) {
  tensors[prefix + "smoothing"] = RowOf(options.smoothing);
  if (!options.anisotropy.empty()) tensors[prefix + "anisotropy"] = options.anisotropy;
  if (!options.errors.empty()) tensors[prefix + "errors"] = RowOf(options.errors);
  Json json = {{"kernel", kBasisNames[options.kernel]},
               {"neighbors", options.neighbors.value_or(0)},
               {"tolerance", options.tolerance},
               {"repeats_are_neighbors", options.repeats_are_neighbors},
               {"lonlat", options.lonlat},
               {"skip_empty", options.skip_empty}};
  if (options.degree) json["degree"] = *options.degree;
  if (options.epsilon) json["epsilon"] = *options.epsilon;
  if (options.chooses()) {
    json["auto"] = {{"epsilon", options.auto_epsilon},
                    {"smoothing", options.auto_smoothing},
                    {"kernel", options.auto_kernel},
                    {"anisotropy", options.auto_anisotropy}};
  }
  return json;
}

InterpolationOptions GetOptions(const Json& json, const std::string& prefix,
                                const Tensors& tensors) {
  const Json automatic = json.value("auto", Json::object());
  InterpolationOptions options{
      .kernel = kBasisNames.Parse<InvalidData>("the kernel", json.at("kernel").get<std::string>()),
      .smoothing = GetVector(tensors, prefix + "smoothing"),
      .auto_epsilon = automatic.value("epsilon", false),
      .auto_smoothing = automatic.value("smoothing", false),
      .auto_kernel = automatic.value("kernel", false),
      .auto_anisotropy = automatic.value("anisotropy", false),
      .tolerance = json.at("tolerance"),
      .repeats_are_neighbors = json.value("repeats_are_neighbors", false),
      .lonlat = json.value("lonlat", false),
      .skip_empty = json.value("skip_empty", false)};
  if (json.contains("degree")) options.degree = json.at("degree").get<int>();
  if (json.contains("epsilon")) options.epsilon = json.at("epsilon").get<double>();
  if (json.at("neighbors") > 0) options.neighbors = json.at("neighbors").get<Index>();
  if (tensors.contains(prefix + "anisotropy"))
    options.anisotropy = Get(tensors, prefix + "anisotropy");
  if (tensors.contains(prefix + "errors")) options.errors = GetVector(tensors, prefix + "errors");
  return options;
}

Json Described(const Interpolant::Solved& part, const std::string& prefix, Tensors& tensors) {
  const auto& [options, columns, outliers, errors] = part.choice;
  Json json = Described(options, prefix, tensors);
  json.update({{"residual", part.residual}, {"columns", columns}, {"outliers", outliers}});
  if (errors) tensors[prefix + "held_out_errors"] = RowOf(Vector{errors->first, errors->second});
  tensors[prefix + "coefficients"] = part.kernel;
  tensors[prefix + "polynomial"] = part.polynomial;
  return json;
}

Interpolant::Solved GetPart(const Json& json, const std::string& prefix, const Tensors& tensors) {
  const Matrix& values = Get(tensors, "values");
  InterpolationChoice choice{GetOptions(json, prefix, tensors),
                             json.value("columns", values.cols()),
                             json.value("outliers", std::vector<Index>())};
  if (tensors.contains(prefix + "held_out_errors")) {
    const Vector errors = GetVector(tensors, prefix + "held_out_errors");
    if (errors.size() != 2) FailInconsistent();
    choice.held_out_errors = {errors[0], errors[1]};
  }
  if (choice.options.chooses() || !std::ranges::is_sorted(choice.outliers) ||
      (!choice.options.errors.empty() && std::ssize(choice.options.errors) != values.rows()))
    FailInconsistent();
  return {std::move(choice), Get(tensors, prefix + "coefficients"),
          Get(tensors, prefix + "polynomial"), json.at("residual")};
}

}  // namespace

SavedInterpolant InterpolantFrom(const TensorFile& file) try {
  const auto& [kind, description, tensors] = file;
  if (kind != kInterpolantKind) Fail("the model file does not hold an interpolant");
  const Json json = Json::parse(description);
  std::vector parts = {GetPart(json, "", tensors)};
  for (const Json& more : json.value("more_parts", Json::array()))
    parts.push_back(GetPart(more, PrefixOf(parts.size()), tensors));
  const InterpolationOptions asked = json.contains("asked")
                                         ? GetOptions(json.at("asked"), "asked_", tensors)
                                         : parts[0].choice.options;
  return {Interpolant(Get(tensors, "sites"), Get(tensors, "values"), asked, parts),
          json.at("layout")};
} catch (const Json::exception&) {
  FailInconsistent();
}

}  // namespace io

std::string Serialize(const SavedInterpolant& saved) {
  const Interpolant& interpolant = saved.interpolant;
  io::Tensors tensors = {{"sites", interpolant.sites()}, {"values", interpolant.values()}};
  const std::vector<Interpolant::Solved> parts = interpolant.solved();
  io::Json json = io::Described(parts[0], "", tensors);
  for (std::size_t n = 1; n < parts.size(); ++n)
    json["more_parts"].push_back(io::Described(parts[n], io::PrefixOf(n), tensors));
  json["asked"] = io::Described(interpolant.asked(), "asked_", tensors);
  json["layout"] = saved.layout;
  return EncodeTensors({io::kInterpolantKind, io::Text(json), std::move(tensors)});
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
