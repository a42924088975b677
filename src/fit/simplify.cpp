#include "rbfnet/training/simplify.h"

#include "core/fail.h"
#include "core/moments.h"
#include "fit/assemble.h"
#include "fit/pruner.h"
#include "induction/rule_pruner.h"
#include "process/process.h"
#include "rbfnet/loss/errors.h"
#include "rows/groups.h"

namespace rbfnet {
namespace {

// The options of the model's fit that say how its rows were weighed and held out, and what its
// rules must keep to.
FitOptions LastingOptionsOf(const Summary& summary) {
  FitOptions options;
  for (const char* name : {"class_weight", "validation", "n_units", "max_conditions",
                           "monotonic_cst", "noise", "keep_background"}) {
    if (summary.options.contains(name)) SetOption(options, name, summary.options.at(name));
  }
  return options;
}

void NoteWhatIsMissing(const Context& context, const Summary& summary, const Batch& batch) {
  if (summary.weighted && batch.weights.empty())
    context.Note(
        "the model was fitted with a weight for each row; without them, all these rows count "
        "alike");
  if (summary.grouped && batch.groups.columns.empty())
    context.Note(
        "the model was fitted with groups; without them, rows of one group may flatter the simpler "
        "model");
}

// The units came from a fit that may have seen these very rows, which no fold here can undo. The
// gain that this gave shows in the larger model: these rows make it look better than its own
// validation did. The smaller model is charged the same.
Model ChargeOptimism(const Model& smaller, double true_error, double seeming_error) {
  Summary summary = smaller.summary();
  Profile profile = smaller.profile();
  const double error = summary.validation_error;
  if (true_error > seeming_error && error >= 0) {
    summary.validation_error = smaller.outputs().classifies()
                                   ? std::min(1.0, error + true_error - seeming_error)
                                   : std::hypot(error, std::sqrt(true_error - seeming_error) *
                                                           std::sqrt(true_error + seeming_error));
    if (profile.intervals && error > 0)
      Scale(profile.intervals->scores.flat(), summary.validation_error / error);
  }
  return {smaller.encoder(), smaller.network(), smaller.outputs(), std::move(summary),
          std::move(profile)};
}

}  // namespace

SimplifyResult Simplify(const Model& model, const Batch& batch, double tolerance,
                        const Context& context) {
  if (!(tolerance >= 0))
    Fail<InvalidOption>("the tolerance must not be negative; got {}", tolerance);
  CheckBatch(batch);
  if (batch.inputs.rows == 0) Fail("simplifying needs rows with targets");
  NoteWhatIsMissing(context, model.summary(), batch);
  const FitOptions options = LastingOptionsOf(model.summary());
  const Outputs& outputs = model.outputs();
  UnseenLevels unseen;
  const TrainingRows source = TrainingRows::Canonical(
      {model.encoder(), outputs}, model.summary().in_time ? WithPositions(batch, 0) : batch,
      options, unseen);
  unseen.Report(context);
  const Sample rows = source.Head(source.rows());

  const Network& larger = model.network();
  const bool intercept =
      std::ranges::any_of(larger.weights().intercept, [](double b) { return b != 0; });
  const auto loss = MakeLoss(LossBehind(outputs));
  const Training training{context, *loss, intercept};
  const auto pruner = [&](const Sample& some) {
    return Pruner(training, some, Terms::Of(larger.weights(), intercept), outputs);
  };
  const auto error_of = [&](const Network& network) {
    return ErrorInUserUnits(outputs, network.Predict(context, rows.inputs), rows);
  };
  // Scaled targets have the spread of the training rows, which may exceed that of these.
  double spread = 1;
  for (const Moments& moments : ColumnMoments(rows.targets, rows.weights)) {
    if (!outputs.classifies()) spread = std::min(spread, moments.deviation);
  }
  const bool gated = larger.units().gated();
  const auto fewer_rules = [&](const Sample& some,
                               const std::function<bool(const Network&)>& allowed) {
    return WithFewerRules({context, *loss}, RuleSet(model.encoder(), outputs, options), some,
                          larger, allowed);
  };
  const auto smallest = [&]() -> std::optional<Pruner::Refitted> {
    const Pruner on_all = pruner(rows);
    if (!gated) return on_all.Within(larger, tolerance * spread);
    const double limit = on_all.Error(larger) + tolerance * spread;
    return fewer_rules(rows, [&](const Network& network) { return on_all.Error(network) <= limit; })
        .transform([](const Network& network) { return Pruner::Refitted{network}; });
  };
  const std::optional<Pruner::Refitted> smaller = smallest();
  if (!smaller || smaller->network.unit_count() >= larger.unit_count())
    return {model, error_of(larger), error_of(larger)};

  const Folds folds = Folds::Of(rows, outputs.classifies(), kEnoughHeldRows);
  const auto validated = [&](const Network& network) {
    CrossFit fit{network};
    fit.AddTwins(context, folds.parts, [&](HeldPart part) {
      const Sample& seen = folds.training[part.fold];
      if (!gated) return pruner(seen).DownTo(larger, network.unit_count());
      return fewer_rules(
                 seen,
                 [&](const Network& twin) { return twin.unit_count() >= network.unit_count(); })
          .value_or(larger);
    });
    return Validate(context, fit, folds);
  };
  Trained trained{validated(smaller->network), outputs.link, model.summary()};
  if (const Posterior* const posterior = model.profile().posterior.get())
    trained.posterior =
        std::make_shared<const Posterior>(posterior->input_map, posterior->processes);
  trained.summary.rows = source.distinct_rows();
  trained.summary.alpha = smaller->alpha;
  trained.summary.method += Format(", simplified from {} units", larger.unit_count());
  const Model result = Assemble(context, source.encoding(), source, trained, options);

  const HeldOut seeming = validated(larger).held_out();
  const double seeming_error =
      folds.count() > 0 ? ErrorInUserUnits(outputs, seeming.outputs, seeming.rows) : kNaN;
  return {ChargeOptimism(result, model.summary().validation_error, seeming_error), error_of(larger),
          error_of(smaller->network)};
}

SimplifyResult Simplify(const Model& model, const Table& inputs, const Table& targets,
                        double tolerance, const Context& context) {
  return Simplify(model, Batch{inputs, targets}, tolerance, context);
}

}  // namespace rbfnet
