#include "fit/update.h"

#include "core/random.h"
#include "fit/assemble.h"
#include "fit/forgetting.h"
#include "fit/memory.h"
#include "placement/placer.h"
#include "rbfnet/loss/errors.h"
#include "rbfnet/widths/widths.h"
#include "solvers/solve.h"

namespace rbfnet {
namespace {

constexpr Index kFewestJudges = 30;

class Update {
 public:
  Update(const Context& context, const FitResult& previous, const TrainingRows& batch,
         const FitOptions& options)
      : context_(context),
        model_(previous.model),
        batch_(batch),
        options_(options),
        memory_(*previous.memory),
        random_(options.seed, memory_.rows),
        pass_{model_.network().units(),
              Terms::Of(model_.network().weights(), options.fit_intercept)} {
    if (!memory_.exact) pass_.anchor = {model_.network(), LossBehind(model_.outputs())};
  }

  FitResult Run() {
    const Sample old_rows = memory_.kept;
    const double old_weight = memory_.total_weight;
    if (forgets()) {
      KeepRecentRows();
      FadeKeptRows();
    }
    memory_.gradients = {};
    KeepSomeRows();
    if (options_.Places(Placement::kGas)) GrowUnits(old_rows, old_weight);
    if (!memory_.exact) HoldWeights(old_rows, old_weight);
    memory_.rows += batch_.rows();
    memory_.unjudged_weight += batch_.total_weight();
    memory_.total_weight += batch_.total_weight();

    // Judging the model costs more than a small update, so it waits until half the weight is new; a
    // fifth if the errors may have changed; or a hundredth if the rows break new ground.
    const double share = memory_.unjudged_weight / memory_.total_weight;
    const bool judge = share >= 0.5 || (share >= 0.2 && (forgets() || ErrorHasChanged())) ||
                       model_.profile().posterior || (share >= 0.01 && BreaksNewGround());
    SummedSolution solved = SolveWeights(judge);
    memory_.sums = std::move(solved.sums);
    const Network network = pass_.anchor ? pass_.anchor->Moved(solved.weights)
                                         : Network(pass_.units, std::move(solved.weights));
    Summary summary = model_.summary();
    summary.rows = memory_.rows;
    summary.options = AskedOptions(options_);
    if (memory_.exact) summary.alpha = solved.alpha;
    if (judge) memory_.unjudged_weight = 0;
    Model model =
        judge ? Judged(network, solved.held_out, summary)
              : Model(batch_.input_map(), network, batch_.outputs(), summary, model_.profile());
    return {std::move(model), 0, std::make_shared<const FitMemory>(std::move(memory_))};
  }

 private:
  bool forgets() const { return options_.forgetting < 1; }
  double fade() const { return std::pow(options_.forgetting, batch_.rows()); }

  // So many rows hold 95% of the weight.
  Index RememberedRows(Index most) const {
    return static_cast<Index>(std::fmin(most, 3 / (1 - options_.forgetting)));
  }

  // Leaving out one row at a time would flatter rows that come in groups or in time.
  bool rows_are_independent() const {
    return !model_.summary().grouped && !model_.summary().in_time;
  }

  Sample Latest(Index count) const {
    count = std::min(count, batch_.rows());
    return batch_.Read(batch_.rows() - count, count);
  }

  bool BreaksNewGround() const {
    return Quantile(model_.profile().coverage.Remoteness(Latest(200).inputs), 0.9) > 1;
  }

  bool ErrorHasChanged() const {
    const Sample rows = Latest(500);
    const double error =
        ErrorInUserUnits(model_.outputs(), model_.network().Predict(context_, rows.inputs), rows);
    return !(std::abs(std::log(error / model_.summary().validation_error)) < 0.1);
  }

  // Rows that placed the units are no judges. Until there are enough others, the old errors stand.
  Model Judged(const Network& network, MatrixView left_out, Summary summary) const {
    std::vector<Index> judges = Iota(left_out.rows());
    std::erase_if(judges, [&](Index i) { return memory_.placed_units[i] != 0; });
    const bool enough =
        rows_are_independent() && std::ssize(judges) >= std::min(kFewestJudges, left_out.rows());
    HeldOut held{memory_.kept.Take(judges), TakeRows(left_out, judges)};
    if (pass_.anchor)
      AddScaled(1, model_.network().Predict(context_, held.rows.inputs).flat(),
                held.outputs.flat());
    const Trained trained{Validate(network, enough ? std::move(held) : HeldOut()),
                          model_.outputs().link, summary};
    Model model =
        Assemble(context_, batch_.encoding(), SampleRows(memory_.kept), trained, options_);
    if (enough) return model;
    Profile profile = model.profile();
    if (!model_.profile().posterior) {  // Those of a process lean on its runs.
      profile.intervals = model_.profile().intervals;
      if (model_.profile().weight_posterior)
        profile.weight_posterior = model_.profile().weight_posterior;
    }
    return {model.encoder(), network, model.outputs(), std::move(summary), std::move(profile)};
  }

  void KeepOnly(std::span<const Index> rows) {
    memory_.kept = memory_.kept.Take(rows);
    memory_.placed_units = Take(memory_.placed_units, rows);
  }

  // A small batch cannot show which ground the plant is on, so the rows before it help.
  void KeepRecentRows() {
    Sample& recent = memory_.recent;
    const Index window = RememberedRows(kHeldOutRows);
    Scale(recent.weights, fade());
    recent.Append(Latest(window));
    recent = recent.After(std::max<Index>(0, recent.rows() - window));
  }

  // Rows that have faded leave the sample, or their errors would widen the intervals long after
  // they ceased to matter.
  void FadeKeptRows() {
    const Vector fades =
        RowFades(model_.profile().coverage, memory_.kept.inputs, memory_.recent.inputs, fade());
    std::vector<Index> survivors;
    for (Index i = 0; i < memory_.kept.rows(); ++i) {
      memory_.kept.weights[i] = std::max(fades[i] * memory_.kept.weights[i], 1e-300);
      if (random_.Uniform() < std::sqrt(fades[i])) survivors.push_back(i);
    }
    KeepOnly(survivors);
    memory_.total_weight *= fade();
    memory_.unjudged_weight *= fade();
  }

  // Old and new rows fill the sample in proportion to their weights.
  void KeepSomeRows() {
    const Index recent = RememberedRows(batch_.rows());
    const Index capacity = FitMemory::Capacity(model_.network());
    const double share = batch_.total_weight() / (batch_.total_weight() + memory_.total_weight);
    const Index added =
        std::min(recent, std::max(capacity - memory_.kept.rows(),
                                  static_cast<Index>(share * capacity + random_.Uniform())));
    std::vector<Index> fresh = Iota(recent, batch_.rows() - recent);
    random_.Shuffle(fresh);
    KeepOnly(Iota(std::min(memory_.kept.rows(), capacity - added)));
    memory_.kept.Append(batch_.Take(std::span(fresh).first(added)));
    memory_.placed_units.resize(memory_.kept.rows());
    std::vector<Index> order = Iota(memory_.kept.rows());
    random_.Shuffle(order);
    KeepOnly(order);
  }

  // The old rows hold the weights where they are, as firmly as their Gram matrix says.
  void HoldWeights(const Sample& old_rows, double old_weight) {
    Sums& sums = memory_.sums;
    if (sums.rows == 0) sums = SumsFor(old_rows, old_weight);
    const Index outputs = old_rows.targets.cols();
    Fill(sums.matrix.Rows(sums.matrix.rows() - outputs, outputs), 0);
  }

  // The sums of all the rows so far, as a sample of them estimates them.
  Sums SumsFor(const Sample& sample, double total_weight) const {
    Sums sums = Accumulate(context_, pass_, SampleRows(sample));
    sums.Reweigh(total_weight / Sum(sample.weights));
    sums.rows = memory_.rows;
    return sums;
  }

  void GrowUnits(const Sample& old_rows, double old_weight) {
    const Index count = pass_.units.count();
    const Index limit = GasUnits(options_, memory_.rows + batch_.rows());
    const bool due = limit >= count + CeilDiv(count, 20) || limit == options_.unit_count;
    if (!due || limit <= count || std::holds_alternative<Matrix>(options_.widths)) return;
    Units grown =
        GrowGas(context_, memory_.kept, {.max_units = limit, .seed = options_.seed + memory_.rows},
                &model_.network());
    if (grown.count() <= count) return;
    if (options_.Sizes(WidthRule::kNearest)) {
      grown.widths = Geometry::Round(NearestDistances(context_, grown.centers, options_.neighbors),
                                     grown.inputs());
      grown.widths.Scale(options_.overlap);
    } else if (!options_.Sizes(WidthRule::kAuto)) {
      grown.widths = pass_.units.widths.Take(std::vector<Index>(grown.count()));
    }
    pass_ = {{grown.centers, grown.widths, pass_.units.basis, pass_.units.normalize}, pass_.terms};
    memory_.exact = true;
    memory_.unjudged_weight = memory_.total_weight;
    memory_.sums = old_rows.rows() == memory_.rows ? SumsFor(old_rows, old_weight)
                                                   : SumsFor(Rehearsal(old_rows), old_weight / 2);
  }

  // Sums do not carry over to new units, so the old network teaches them. Each row comes twice,
  // with its error either way, which keeps the size of the noise and none of its direction.
  Sample Rehearsal(const Sample& rows) const {
    Sample mirrored{rows.inputs, model_.network().Predict(context_, rows.inputs), rows.weights};
    Scale(mirrored.targets.flat(), 2);
    AddScaled(-1, rows.targets.flat(), mirrored.targets.flat());
    mirrored.Append(rows);
    return mirrored;
  }

  SummedSolution SolveWeights(bool judge) {
    std::optional<double> alpha = memory_.exact ? options_.alpha : memory_.damping;
    if (!alpha && !(judge && rows_are_independent())) alpha = model_.summary().alpha;
    // While every row is at hand, a faint ridge gets the care that one fit would give it.
    if (memory_.exact && memory_.kept.rows() == memory_.rows && !forgets())
      return Solve(context_, pass_, Population::Of(SampleRows(memory_.kept)), alpha,
                   Solver::kDirect);
    pass_.form = memory_.sums.form;
    if (forgets()) {
      memory_.sums = FadedSums(context_, std::move(memory_.sums),
                               Accumulate(context_, pass_, SampleRows(memory_.recent)),
                               model_.network().outputs(), fade());
    }
    Accumulate(context_, pass_, batch_, memory_.sums);
    return SolveSums(context_, pass_, std::move(memory_.sums),
                     memory_.kept.Head(judge ? kHeldOutRows : 1), alpha);
  }

  const Context& context_;
  const Model& model_;
  const TrainingRows& batch_;
  const FitOptions& options_;
  FitMemory memory_;
  Random random_;
  Pass pass_;
};

}  // namespace

FitResult Updated(const Context& context, const FitResult& previous, const TrainingRows& batch,
                  const FitOptions& options) {
  return Update(context, previous, batch, options).Run();
}

Index GasUnits(const FitOptions& options, Index rows) {
  return options.unit_count ? std::min(*options.unit_count, std::max<Index>(2, rows / 10))
                            : UsualUnitCount(rows);
}

}  // namespace rbfnet
