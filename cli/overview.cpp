#include "cli/overview.h"

#include "basis/facts.h"
#include "model/error_text.h"
#include "table/text.h"

namespace rbfnet::cli {

std::string Overview(const Model& model) {
  const Units& units = model.network().units();
  const Weights& weights = model.network().weights();
  const Index spikes = model.network().spikes().count();
  const Summary& summary = model.summary();
  return Format(
      "Task:           {} of {}, from {} rows\n"
      "Units:          {} ({}{}, {} consequents{}{})\n"
      "Method:         {}; alpha {:.3g}\n"
      "Held-out error: {}, beside {} for a constant guess{}\n",
      model.outputs().classifies() ? "classification" : "regression",
      QuotedList(model.outputs().names), summary.rows, model.network().unit_count(),
      units.normalize ? "normalized " : "",
      units.gated() ? "made of conditions" : kBasisNames[units.basis],
      weights.slopes.empty() ? "constant" : "linear",
      weights.linear.empty() ? "" : ", a linear term",
      spikes > 0 ? Format("; {} of them spikes", spikes) : "", Printable(summary.method),
      summary.alpha, ErrorText(model, summary.validation_error),
      ErrorText(model, summary.baseline_error),
      summary.in_time   ? ", on later rows"
      : summary.grouped ? ", on new groups"
                        : "");
}

}  // namespace rbfnet::cli
