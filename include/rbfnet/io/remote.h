// A fit on rows that other processes hold. Requests and answers are bytes, so
// any scheduler can carry them; both ends must run the same release.
#pragma once

#include "rbfnet/training/fit.h"

namespace rbfnet {

/// Has every part of the rows Answer the request, and returns all their answers merged.
using Ask = std::function<std::string(const std::string& request)>;

/// The model that Fit gives on all the rows, to rounding.
[[nodiscard]] FitResult FitRemotely(const Ask& ask, const FitOptions& options = {},
                                    const Context& context = Context());

[[nodiscard]] std::string Answer(std::string_view request, const Batch& batch,
                                 const Context& context = Context());

/// Answers may be merged in any grouping.
[[nodiscard]] std::string MergeAnswers(std::string_view request, std::string_view first,
                                       std::string_view second);

}  // namespace rbfnet
