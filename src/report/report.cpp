#include "rbfnet/io/report.h"

#include "basis/facts.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "report/html.h"
#include "report/subject.h"

namespace rbfnet {
namespace report {
namespace {

// Both compilers have #embed ahead of C++26, under different names for its warning.
#pragma GCC diagnostic push
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wc23-extensions"
#else
#pragma GCC diagnostic ignored "-Wc++26-extensions"
#endif
constexpr char kStyle[] = {
#embed "page.css"
    , 0};
constexpr char kScript[] = {
#embed "page.js"
    , 0};
#pragma GCC diagnostic pop

std::string WarningsSection(const Subject& subject) {
  constexpr std::size_t kMostWarnings = 20;
  const std::vector<std::string> warnings = Warnings(subject);
  if (warnings.empty()) return "<h2>Warnings</h2><p>Nothing in the data stood out.</p>";
  std::string html = R"(<h2>Warnings</h2><ul class="warnings">)";
  for (std::size_t n = 0; n < std::min(kMostWarnings, warnings.size()); ++n)
    html += "<li>" + Escaped(warnings[n]);
  if (warnings.size() > kMostWarnings)
    html += Format("<li>And {} more.", warnings.size() - kMostWarnings);
  return html + "</ul>";
}

std::string Introduction(const Model& model) {
  const Network& network = model.network();
  std::string text =
      Format("{} with {} {}, learned from {} rows.",
             model.outputs().classifies() ? "A classifier" : "A regression", network.unit_count(),
             network.units().gated() ? "rules" : "units", model.summary().rows);
  if (network.spikes().count() > 0)
    text += Format(
        " This page holds the whole model, whose spikes lie on {} training rows, so share it as "
        "you would the data.",
        network.spikes().centers.rows());
  return text;
}

}  // namespace
}  // namespace report

std::string ReportHtml(const Model& model, const Table& inputs, const Table& targets,
                       const Context& context) {
  using namespace report;
  const Subject subject(model, inputs, targets, context);
  return Format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>A model of {0}</title>
<style>{1}</style>
<h1>A model of {0}</h1>
<p>{2}</p>
<section>{3}</section>
<section>{4}</section>
<section>{5}</section>
<section>{6}</section>
<section>{7}</section>
<footer>Written by rbfnet {8}.</footer>
<script>
"use strict";
const model = {9};
const basis = (s, nearest) => {10};
{11}</script>
</html>
)",
                Escaped(Join(model.outputs().names, ", ")), kStyle, Introduction(model),
                ErrorSection(subject), WarningsSection(subject), RulesSection(subject),
                InputsSection(subject), TriedSection(subject), RBFNET_VERSION, ModelData(model),
                FactsOf(model.network().units().basis).formula, kScript);
}

void WriteReport(const Model& model, const std::filesystem::path& path, const Table& inputs,
                 const Table& targets, const Context& context) {
  if (const std::string suffix = SuffixOf(path); suffix != ".html" && suffix != ".htm")
    Fail<InvalidOption>("the suffix of {} must be .html", path.string());
  WriteFile(path, ReportHtml(model, inputs, targets, context));
}

}  // namespace rbfnet
