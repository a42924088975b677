#include "interpolation/partials.h"

#include <ranges>

#include "basis/facts.h"
#include "core/scratch.h"
#include "kernels/kernels.h"

namespace rbfnet {

std::vector<Partials::Term> Partials::Differentiated(const std::vector<Term>& terms, int axis) {
  std::vector<Term> result;
  for (const auto& [factor, radial, gaps] : terms) {
    result.emplace_back(2 * factor, radial + 1, gaps).gaps.push_back(axis);
    if (const auto power = std::ranges::count(gaps, axis); power > 0) {
      std::vector<int>& fewer = result.emplace_back(power * factor, radial, gaps).gaps;
      fewer.erase(std::ranges::find(fewer, axis));
    }
  }
  return result;
}

Partials::Partials(std::vector<Partial> partials) : partials_(std::move(partials)) {
  for (const Partial& partial : partials_)
    terms_.push_back(std::ranges::fold_left(partial, std::vector<Term>(1), Differentiated));
}

const Partials& Partials::Value() {
  static const Partials value(std::vector<Partial>(1));
  return value;
}

Partials Partials::Gradient(Index dimensions) {
  std::vector<Partial> partials(dimensions);
  for (int k = 0; k < dimensions; ++k) partials[k] = {k};
  return Partials(std::move(partials));
}

bool Partials::IsGradient(Index dimensions) const {
  return order() == 1 &&
         std::ranges::equal(partials_ | std::views::join, std::views::iota(Index{0}, dimensions));
}

Partials Partials::Hessian(Index dimensions) {
  std::vector<Partial> partials;
  for (int k = 0; k < dimensions; ++k) {
    for (int l = 0; l <= k; ++l) partials.push_back({k, l});
  }
  return Partials(std::move(partials));
}

void Partials::OfKernel(Basis basis, MatrixView sources, MatrixView targets,
                        MutableView blocks) const {
  const kernels::SiteKernels& simd = kernels::BestForSites();
  const Index rows = sources.rows();
  if (order() == 0) {
    simd.gaps(sources, targets, blocks);
    kernels::Best().activate(basis, blocks, {}, nullptr);
    return;
  }
  const Scratch<4096> radials((order() + 1) * rows, targets.cols());
  const auto radial = [&](int n) { return radials->Rows(n * rows, rows); };
  simd.gaps(sources, targets, radial(0));
  if (order() > 1) {
    Copy(radial(0), radial(2));
    simd.bend(basis, radial(2));
  }
  // From the second derivative on, that of a polyharmonic kernel is a power of s.
  for (int n = 2; n < order(); ++n) {
    for (Index j = 0; j < rows; ++j) {
      std::ranges::transform(radial(n).Row(j), radial(0).Row(j), radial(n + 1).Row(j).begin(),
                             [&](double lower, double s) {
                               return lower == 0 ? 0 : (ScalingPower(basis) / 2.0 - n) * lower / s;
                             });
    }
  }
  kernels::Best().activate(basis, radial(0), radial(1), nullptr);
  Fill(blocks, 0);
  for (Index p = 0; p < size(); ++p) {
    for (const auto& [factor, n, gaps] : terms_[p])
      simd.add_term(factor, radial(n), sources, targets, gaps, blocks.Rows(p * rows, rows));
  }
}

}  // namespace rbfnet
