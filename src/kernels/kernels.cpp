// Highway includes this file once for each target. Choosing among them here,
// not through libhwy, keeps Highway a header-only dependency.
#include "kernels/kernels.h"

#include <numbers>
#include <utility>

#include "basis/facts.h"

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#define RBFNET_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace rbfnet::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/products-inl.h"
// Each part builds on those above it.
#include "kernels/bases-inl.h"
#include "kernels/derivatives-inl.h"
#include "kernels/gates-inl.h"
#include "kernels/local-inl.h"
#include "kernels/pairs-inl.h"
#include "kernels/shares-inl.h"
#include "kernels/spike_pairs-inl.h"
#include "kernels/spikes-inl.h"
#include "kernels/training-inl.h"

template <class T>
constexpr Kernels<T> kKernels = {
    Multiply<T>,     MultiplyTransposed<T>, DotRows<T>,         Distances<T>,  Nearest<T>,
    Activate<T>,     ActivateRows<T>,       Backpropagate<T>,   Adam<T>,       TwoScales<T>,
    SpikeMoments<T>, Logistic<T>,           MultiplyDegrees<T>, GateSlopes<T>, AddToBins<T>};

constexpr Target TargetNamed(std::string_view name) {
  return {
      name,
      kKernels<float>,
      kKernels<double>,
      {Gaps<double>, SumPairs, SumSlopes, Bend, AddTerm, LaneDistances<double>, SolveLocal<double>},
      {ActivateSpikes, SumSpikesBySide},
      ProductShares};
}

}  // namespace
}  // namespace rbfnet::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rbfnet::kernels {

const std::vector<Target>& SupportedTargets() {
  static const std::vector<Target> targets = [] {
    std::vector<Target> found;
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
      found.push_back(N_AVX3::TargetNamed("AVX-512"));
    }
#endif
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2")) {
      found.push_back(N_AVX2::TargetNamed("AVX2"));
    }
#endif
    found.push_back(
        HWY_STATIC_DISPATCH(TargetNamed)(HWY_STATIC_TARGET == HWY_NEON ? "NEON" : "baseline"));
    return found;
  }();
  return targets;
}

}  // namespace rbfnet::kernels
#endif
