// One page that says what a model does, how well, and what to be wary of.
#pragma once

#include <filesystem>

#include "rbfnet/model/model.h"

namespace rbfnet {

/// HTML that needs no other file and makes no request. The residuals, responses and warnings come
/// from `inputs` and `targets`, which are best rows that the model has not seen.
[[nodiscard]] std::string ReportHtml(const Model& model, const Table& inputs, const Table& targets,
                                     const Context& context = Context());

/// A failure leaves any file at `path` as it was.
/// @throws InvalidOption unless its suffix is .html or .htm.
void WriteReport(const Model& model, const std::filesystem::path& path, const Table& inputs,
                 const Table& targets, const Context& context = Context());

}  // namespace rbfnet
