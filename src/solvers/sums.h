// All that least squares needs to know of the rows: accumulate, merge, finish.
#pragma once

#include "solvers/design.h"

namespace rbfnet {

/// With A = [1, features, targets] and each row scaled by the root of its weight.
struct Sums {
  enum class Form {
    kGram,    ///< `lower` is A'A: the fastest, but it squares the condition number.
    kFactor,  ///< `lower` is L with L L' = A'A, from a QR factorisation of A.
  };

  Form form = Form::kGram;
  Matrix lower;
  Index rows = 0;

  void Merge(Sums other);
};

/// The order of the additions does not depend on the threads.
Sums Accumulate(const Context& context, const Design& design, const RowSource& source,
                Sums::Form form);

}  // namespace rbfnet
