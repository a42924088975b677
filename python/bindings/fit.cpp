#include "fit/assemble.h"
#include "model/names.h"
#include "python/bindings/bindings.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::python {
namespace {

using namespace nb::literals;

void BindOptions(nb::module_& module) {
  nb::class_<FitOptions>(module, "Options")
      .def(nb::init<>())
      .def(
          "set",
          [](FitOptions& self, const std::string& name, const std::string& value) {
            SetOption(self, name, value);
          },
          "name"_a, "value"_a)
      .def(
          "set_centers",
          [](FitOptions& self, const ConstArray& centers) {
            self.centers = Matrix(ViewOf(centers));
          },
          "centers"_a)
      .def(
          "set_widths",
          [](FitOptions& self, const ConstArray& widths) { self.widths = Matrix(ViewOf(widths)); },
          "widths"_a)
      .def(
          "set_class_weights",
          [](FitOptions& self, std::map<std::string, double> weights) {
            self.class_weights.by_label = std::move(weights);
          },
          "weights"_a)
      .def_prop_ro("class_weights",
                   [](const FitOptions& self) { return self.class_weights.by_label; })
      .def_prop_ro("trends_by_name", [](const FitOptions& self) { return self.monotonic.by_name; })
      .def_rw("column_shaped", &FitOptions::column_shaped)
      .def(
          "set_label_kind",
          [](FitOptions& self, const std::string& kind) {
            self.label_kind = kLabelKindNames.Parse("kind", kind);
          },
          "kind"_a);
}

// Keeps alive the weights that a batch borrows.
struct OwnedBatch : Batch {
  std::optional<ConstVector> owner;
};

FitResult FitBatch(const OwnedBatch& batch, const FitOptions& options, int threads, bool verbose) {
  return Released(threads, verbose,
                  [&](const Context& context) { return Fit(batch, options, context); });
}

FitResult FitMore(const std::optional<FitResult>& previous, const OwnedBatch& batch,
                  const FitOptions& options, int threads, bool verbose) {
  return Released(threads, verbose, [&](const Context& context) {
    return PartialFit(previous, batch, options, context);
  });
}

std::pair<Model, Vector> SimplifyModel(const Model& model, const OwnedBatch& batch,
                                       double tolerance, int threads) {
  const SimplifyResult result = Released(threads, false, [&](const Context& context) {
    return Simplify(model, batch, tolerance, context);
  });
  return {result.model, {result.error_before, result.error_after}};
}

FitResult FitByAsking(const nb::callable& ask, const FitOptions& options, int threads,
                      bool verbose) {
  const auto ask_python = [&](const std::string& request) {
    return CallFromReleased(ask, request);
  };
  return Released(threads, verbose, [&](const Context& context) {
    return FitRemotely(ask_python, options, context);
  });
}

nb::bytes AnswerFor(const nb::bytes& request, const OwnedBatch& batch, int threads) {
  const std::string_view asked = ViewOf(request);
  return ToBytes(Released(threads, false,
                          [&](const Context& context) { return Answer(asked, batch, context); }));
}

nb::bytes Merge(const nb::bytes& request, const nb::bytes& first, const nb::bytes& second) {
  const std::array parts = {ViewOf(request), ViewOf(first), ViewOf(second)};
  return ToBytes(Released(
      1, false, [&](const Context& /*context*/) { return std::apply(MergeAnswers, parts); }));
}

}  // namespace

void BindFit(nb::module_& module) {
  BindOptions(module);
  nb::class_<OwnedBatch>(module, "Batch")
      .def(
          "__init__",
          [](OwnedBatch* self, const Table& inputs, const Table& targets,
             const std::optional<ConstVector>& weights, const std::optional<Table>& groups,
             Index first_position, const std::vector<Table>& gradients) {
            new (self) OwnedBatch{
                {inputs, targets,
                 weights ? std::span(weights->data(), weights->size()) : std::span<const double>(),
                 groups.value_or(Table()), first_position, gradients},
                weights};
          },
          "inputs"_a, "targets"_a, "weights"_a.none(), "groups"_a = nb::none(),
          "first_position"_a = 0, "gradients"_a = std::vector<Table>());
  nb::class_<FitResult>(module, "Fit")
      .def(
          "__init__", [](FitResult* self, const Model& model) { new (self) FitResult{model}; },
          "model"_a)
      .def_prop_ro("model", [](const FitResult& self) { return self.model; })
      .def_prop_ro("resumable", [](const FitResult& self) { return self.memory != nullptr; })
      .def("save", SaveReleased<FitResult, SaveResumable>, "path"_a)
      .def("__deepcopy__", [](const FitResult& self, const nb::dict& /*memo*/) { return self; })
      .def("__getstate__", [](const FitResult& self) { return ToBytes(SerializeResumable(self)); })
      .def("__setstate__", [](FitResult& self, const nb::bytes& bytes) {
        new (&self) FitResult(DeserializeResumable(ViewOf(bytes)));
      });
  module.def("fit", FitBatch, "batch"_a, "options"_a, "threads"_a, "verbose"_a);
  module.def("partial_fit", FitMore, "previous"_a.none(), "batch"_a, "options"_a, "threads"_a,
             "verbose"_a);
  module.def("simplify", SimplifyModel, "model"_a, "batch"_a, "tolerance"_a, "threads"_a);
  module.attr("USUAL_TOLERANCE") = kUsualTolerance;
  module.def("default_options", [] { return AskedOptions({}); });
  module.def("fit_remotely", FitByAsking, "ask"_a, "options"_a, "threads"_a, "verbose"_a);
  module.def("answer", AnswerFor, "request"_a, "batch"_a, "threads"_a);
  module.def("merge_answers", Merge, "request"_a, "first"_a, "second"_a);
}

}  // namespace rbfnet::python
