#include "rbfnet/io/mesh_file.h"

#include <bit>

#include "core/fail.h"
#include "core/output_file.h"
#include "core/suffixes.h"

namespace rbfnet {
namespace {

std::string PlyBytes(const Mesh& mesh) {
  std::string bytes = Format(
      "ply\nformat binary_{}_endian 1.0\nelement vertex {}\nproperty double x\nproperty double y\n"
      "property double z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      std::endian::native == std::endian::little ? "little" : "big", mesh.vertices.rows(),
      mesh.triangles.rows());
  bytes.append(reinterpret_cast<const char*>(mesh.vertices.data()),
               mesh.vertices.flat().size_bytes());
  for (Index t = 0; t < mesh.triangles.rows(); ++t) {
    bytes += '\3';
    for (const Index vertex : mesh.triangles.Row(t)) {
      const auto narrow = static_cast<std::int32_t>(vertex);
      bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
    }
  }
  return bytes;
}

std::string ObjText(const Mesh& mesh) {
  std::string text;
  const auto& [vertices, triangles] = mesh;
  for (Index i = 0; i < vertices.rows(); ++i)
    text += Format("v {} {} {}\n", vertices(i, 0), vertices(i, 1), vertices(i, 2));
  for (Index t = 0; t < triangles.rows(); ++t)
    text += Format("f {} {} {}\n", triangles(t, 0) + 1, triangles(t, 1) + 1, triangles(t, 2) + 1);
  return text;
}

}  // namespace

bool IsMeshName(const std::filesystem::path& path) {
  return SuffixOf(path) == ".ply" || SuffixOf(path) == ".obj";
}

void Save(const Mesh& mesh, const std::filesystem::path& path) {
  if (!IsMeshName(path))
    Fail<InvalidOption>("cannot write {}: a mesh is written as .ply or .obj", path.string());
  if (mesh.vertices.cols() != 3 || mesh.triangles.cols() != 3)
    Fail("a mesh needs three columns of coordinates, and three of its triangles' vertices");
  for (const Index vertex : mesh.triangles.flat()) {
    if (vertex < 0 || vertex >= mesh.vertices.rows())
      Fail("a triangle names vertex {}, but there are {}, counted from 0", vertex,
           mesh.vertices.rows());
  }
  WriteFile(path, SuffixOf(path) == ".ply" ? PlyBytes(mesh) : ObjText(mesh));
}

}  // namespace rbfnet
