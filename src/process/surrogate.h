// The recipe for a simulator's runs: few rows and little noise, where a unit on every row does
// best.
#pragma once

#include "rows/training_rows.h"
#include "validation/validated.h"

namespace rbfnet {

inline constexpr Index kMostRunsUnasked = 500;

/// Values and slopes together, for each target.
inline constexpr Index kMostObservations = 3000;

struct Surrogate {
  Trained trained;  ///< Its posterior holds the input map that the network takes.

  /// It is the model unless growth's held-out error, times this, is less than its own. Infinite if
  /// growth need not be tried.
  double benefit_of_doubt = kInfinity;
};

/// Whether only a process can do what is asked: take gradients, or pass through the data.
bool NeedsProcess(const FitOptions& options, bool has_gradients);

[[noreturn]] void FailTooManyForProcess();

/// Nothing, if the options or a first look at the rows rule a process out.
/// @throws InvalidOption or TooLarge instead, if one is needed.
std::optional<Surrogate> TrySurrogate(const Context& context, TrainingRows rows,
                                      const FitOptions& options);

/// For rows that are encoded already, and whatever they look like. `gradients` may be empty.
Trained FitSurrogate(const Context& context, const Encoding& encoding, const Sample& rows,
                     MatrixView gradients, const FitOptions& options);

}  // namespace rbfnet
