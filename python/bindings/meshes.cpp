#include <nanobind/stl/tuple.h>

#include "basis/facts.h"
#include "meshes/names.h"
#include "python/bindings/bindings.h"
#include "rbfnet/io/interpolant_file.h"
#include "rbfnet/io/mesh_file.h"
#include "rbfnet/meshes/scan.h"
#include "rbfnet/meshes/stencils.h"

namespace rbfnet::python {
namespace {

using namespace nb::literals;

using IndexArray = nb::ndarray<nb::numpy, Index, nb::ndim<2>>;
using ConstIndexArray = nb::ndarray<const Index, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

std::pair<Array, IndexArray> IsosurfaceOf(const SavedInterpolant& field, Vector cell, double level,
                                          Vector bounds, const std::string& close, int threads) {
  const IsosurfaceOptions options{std::move(cell), level, std::move(bounds),
                                  kCloseNames.Parse("`close`", close)};
  Mesh mesh = Released(threads, false, [&](const Context& context) {
    return Isosurface(field.interpolant, options, context);
  });
  return {ToArray(std::move(mesh.vertices)), ToArray(std::move(mesh.triangles))};
}

std::tuple<Array, Array, std::string> DistancesAround(const ConstArray& points,
                                                      const ConstArray& normals, int threads) {
  auto [sites, values] = Released(threads, false, [&](const Context& context) {
    return SignedDistances::Around(ViewOf(points), ViewOf(normals), context);
  });
  return {ToArray(std::move(sites)), ToArray(std::move(values)),
          kBasisNames[SignedDistances::kKernel]};
}

std::pair<IndexArray, Array> StencilsAt(const ConstArray& sites, const ConstArray& points,
                                        const StencilOptions& options, int threads) {
  Stencils stencils = Released(threads, false, [&](const Context& context) {
    return WeightMatrix(ViewOf(sites), ViewOf(points), options, context);
  });
  return {ToArray(std::move(stencils.sites)), ToArray(std::move(stencils.weights))};
}

void WriteMesh(const std::filesystem::path& path, const ConstArray& vertices,
               const ConstIndexArray& triangles) {
  const View<const Index> corners(triangles.data(), static_cast<Index>(triangles.shape(0)),
                                  static_cast<Index>(triangles.shape(1)));
  SaveReleased<Mesh, Save>({Matrix(ViewOf(vertices)), BasicMatrix<Index>(corners)}, path);
}

std::pair<std::vector<std::string>, Array> PlyColumns(const std::filesystem::path& path) {
  const Table table =
      Released(1, false, [&](const Context& context) { return ReadPly(path, context); });
  Matrix columns(std::ssize(table.columns), table.rows);
  for (Index k = 0; k < columns.rows(); ++k) {
    for (Index i = 0; i < table.rows; ++i) columns(k, i) = table.columns[k][i];
  }
  return {table.Names(), ToArray(std::move(columns))};
}

}  // namespace

void BindMeshes(nb::module_& module) {
  nb::class_<StencilOptions>(module, "StencilOptions")
      .def(nb::init<>())
      .def_rw("orders", &StencilOptions::orders)
      .def_rw("laplacian", &StencilOptions::laplacian)
      .def_rw("neighbors", &StencilOptions::neighbors)
      .def_rw("degree", &StencilOptions::degree)
      .def_rw("epsilon", &StencilOptions::epsilon)
      .def(
          "set_kernel",
          [](StencilOptions& self, const std::string& name) {
            self.kernel = kBasisNames.Parse("`kernel`", name);
          },
          "name"_a);
  module.def("stencils", StencilsAt, "sites"_a, "points"_a, "options"_a, "threads"_a);
  module.def("isosurface", IsosurfaceOf, "field"_a, "cell"_a, "level"_a, "bounds"_a, "close"_a,
             "threads"_a);
  module.def("signed_distances", DistancesAround, "points"_a, "normals"_a, "threads"_a);
  module.def("write_mesh", WriteMesh, "path"_a, "vertices"_a, "triangles"_a);
  module.def("read_ply", PlyColumns, "path"_a);
}

}  // namespace rbfnet::python
