// From a validated network to a model that can say how far to trust it.
#pragma once

#include "rbfnet/model/model.h"
#include "rows/training_rows.h"
#include "validation/validated.h"

namespace rbfnet {

/// The options as a model's summary holds them.
std::map<std::string, std::string> AskedOptions(const FitOptions& options);

/// Records the options, and whether the rows were weighted, grouped or in time.
void DescribeRequest(const Batch& batch, const FitOptions& options, Summary& summary);

/// `rows` are a fair sample of the training rows. Of the options, it reads the seed, the noise and
/// whether to keep a background.
Model Assemble(const Context& context, const Encoding& encoding, const RowSource& rows,
               const Trained& trained, const FitOptions& options);

}  // namespace rbfnet
