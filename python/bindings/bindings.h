// What the parts of the extension module share.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "rbfnet/core/context.h"

namespace nb = nanobind;

namespace rbfnet::python {

using Array = nb::ndarray<nb::numpy, double, nb::ndim<2>>;
using ConstArray = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using ConstVector = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Hands a matrix to NumPy without copying it.
template <class T>
nb::ndarray<nb::numpy, T, nb::ndim<2>> ToArray(BasicMatrix<T> matrix) {
  auto* const owned = new BasicMatrix<T>(std::move(matrix));
  const nb::capsule owner(owned,
                          [](void* held) noexcept { delete static_cast<BasicMatrix<T>*>(held); });
  return {owned->data(),
          {static_cast<std::size_t>(owned->rows()), static_cast<std::size_t>(owned->cols())},
          owner};
}

inline MatrixView ViewOf(const ConstArray& array) {
  return {array.data(), static_cast<Index>(array.shape(0)), static_cast<Index>(array.shape(1))};
}

inline std::string_view ViewOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes ToBytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// Runs `work` without the GIL, under a context that answers Ctrl-C. Its notes become warnings.
void RunReleased(int threads, bool verbose, const std::function<void(const Context&)>& work);

template <class Work>
auto Released(int threads, bool verbose, const Work& work) {
  std::optional<std::invoke_result_t<Work, const Context&>> result;
  RunReleased(threads, verbose, [&](const Context& context) { result.emplace(work(context)); });
  return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access): or it threw.
}

/// Saves a model, or whatever else `kSave` takes, without the GIL.
template <class Saved, void (*kSave)(const Saved&, const std::filesystem::path&)>
void SaveReleased(const Saved& saved, const std::filesystem::path& path) {
  RunReleased(1, false, [&](const Context& /*context*/) { kSave(saved, path); });
}

/// From within such work, calls a Python function that takes and returns bytes.
std::string CallFromReleased(const nb::callable& function, std::string_view argument);

/// Makes the process wait, as it exits, until daemon threads have left their work.
void StopCallsAtExit();

void BindCommand(nb::module_& module);
void BindTable(nb::module_& module);
void BindModel(nb::module_& module);
void BindFit(nb::module_& module);
void BindInterpolant(nb::module_& module);
void BindMeshes(nb::module_& module);

}  // namespace rbfnet::python
