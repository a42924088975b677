// From runs to a process: several searches of the evidence, and an average of where they end.
#pragma once

#include "process/family.h"
#include "process/process.h"

namespace rbfnet {

struct SearchOptions {
  Basis basis = Basis::kGaussian;
  bool tries_matern = false;         ///< Besides that basis.
  std::optional<double> noise = {};  ///< Its variance, if it is known.
  double doubt_of_noise = 0;         ///< The evidence that noise must have to count as likely.
};

/// The plain form, with noise and without. It is quick, and tells whether more is worth trying.
struct FirstLook {
  static FirstLook At(const Context& context, const Runs& runs, const SearchOptions& options);

  double cost() const { return std::min(exact.cost, noisy.cost); }

  Optimum exact;
  Optimum noisy;
  double noise = 0;       ///< Its variance in the noisy one, averaged over the outputs.
  double mean_error = 0;  ///< The square error of the better, with each run left out.
};

struct FittedProcess {
  Process process;
  Matrix held_out;  ///< For each run, what the others predict; none if there are too few.
  std::string method;
};

FittedProcess FitProcess(const Context& context, const Runs& runs, const FirstLook& look,
                         const SearchOptions& options);

}  // namespace rbfnet
