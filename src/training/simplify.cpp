#include "rbfnet/training/simplify.h"

#include "core/fail.h"
#include "core/moments.h"
#include "core/random.h"
#include "network/hidden_layer.h"
#include "rbfnet/model/score.h"
#include "training/assemble.h"
#include "training/projection.h"
#include "training/surgery.h"
#include "training/training_rows.h"

namespace rbfnet {
namespace {

Sample EncodeRows(const Context& context, const Model& model, const Table& inputs,
                  const Table& targets) {
  if (inputs.rows == 0 || targets.rows != inputs.rows)
    Fail("simplifying needs rows with targets; got {} rows and {} targets", inputs.rows,
         targets.rows);
  UnseenLevels unseen;
  const Sample rows =
      TrainingRows::Under({model.encoder(), model.outputs()}, {inputs, targets}, unseen)
          .Head(inputs.rows);
  unseen.Report(context);
  std::vector<Index> order = Iota(rows.rows());
  Random(0).Shuffle(order);
  return rows.Take(order);
}

// Gives `keeper` the mean and variance of the two units together.
void Absorb(Units& units, Index keeper, Index gone, double share) {
  for (Index k = 0; k < units.inputs(); ++k) {
    const double gap = units.centers(gone, k) - units.centers(keeper, k);
    units.centers(keeper, k) += share * gap;
    units.widths(keeper, k) =
        std::sqrt((1 - share) * Square(units.widths(keeper, k)) +
                  share * Square(units.widths(gone, k)) + share * (1 - share) * Square(gap));
  }
}

class Simplifier {
 public:
  Simplifier(const Context& context, const Model& model, const Sample& rows, double tolerance)
      : context_(context),
        model_(model),
        rows_(rows),
        head_(rows.Head(kSurgeryRows)),
        terms_(Terms::Of(model.network().weights(),
                         std::ranges::any_of(model.network().weights().intercept,
                                             [](double b) { return b != 0; }))),
        limit_(Error(model.network()) + tolerance),
        held_out_limit_(Refit(model.network().units()).held_out_error + tolerance / 3) {}

  // Each round removes a tenth of the units, and fewer once that is too bold.
  std::optional<Trained> Run() const {
    std::optional<Trained> best;
    for (Index step = model_.network().units().count(); step > 0;) {
      const Network& network = best ? best->network : model_.network();
      const Index count = network.units().count();
      if (count == 1) break;
      context_.Progress("simplifying",
                        1 - static_cast<double>(count) / model_.network().units().count());
      step = std::min(step, CeilDiv(count, 10));
      const std::vector<Index> order = LargestFirst(Utilities(context_, network, head_));
      Attempt attempt = std::min(
          Refit(Without(network, order, step, false)), Refit(Without(network, order, step, true)),
          [](const Attempt& a, const Attempt& b) { return a.loss < b.loss; });
      if (attempt.held_out_error <= held_out_limit_ && Error(attempt.trained.network) <= limit_) {
        best = std::move(attempt.trained);
      } else {
        step /= 2;
      }
    }
    return best;
  }

 private:
  struct Attempt {
    Trained trained;
    double held_out_error;  // Guards against a refit that only looks as good.
    double loss;
  };

  double Error(const Network& network) const {
    const bool classes = model_.outputs().classifies();
    return ErrorOf(network.Predict(context_, rows_.inputs), rows_.targets, rows_.weights, classes);
  }

  Attempt Refit(const Units& units) const {
    SolveResult solved = SolveOutputWeights(context_, units, SampleRows(rows_), {terms_});
    const Link link = model_.outputs().link;
    const Sample held = rows_.Head(solved.held_out.rows());
    const Network network = link == Link::kSoftmax
                                ? SolveLogits(context_, Population::Of(SampleRows(rows_)), units,
                                              terms_, solved.alpha / kLogitScale)
                                : Network(units, solved.weights);
    return {{network, link, solved.alpha, held, solved.held_out},
            ErrorOf(solved.held_out, held.targets, held.weights, link != Link::kIdentity),
            ErrorOf(solved.held_out, held.targets, held.weights, false)};
  }

  // The units but for the last `count` of `order`, each merged, if asked, into the one that it
  // overlaps most.
  Units Without(const Network& network, std::span<const Index> order, Index count,
                bool merge) const {
    const std::span<const Index> kept = order.first(order.size() - count);
    Units units = network.units();
    const Matrix activations = Transposed(network.hidden().Activations(context_, head_.inputs));
    for (const Index gone : order.last(merge ? count : 0)) {
      const std::span<const double> own = activations.Row(gone);
      const Index keeper = std::ranges::max(kept, {}, [&](Index j) {
        return Dot(own, activations.Row(j)) /
               std::sqrt(Dot(activations.Row(j), activations.Row(j)) + 1e-300);
      });
      const double share = Sum(own) / (Sum(own) + Sum(activations.Row(keeper)));
      if (share > 0 && share < 1) Absorb(units, keeper, gone, share);
    }
    return units.Take(kept);
  }

  const Context& context_;
  const Model& model_;
  const Sample& rows_;
  Sample head_;
  Terms terms_;
  double limit_;
  double held_out_limit_;
};

}  // namespace

SimplifyResult Simplify(const Model& model, const Table& inputs, const Table& targets,
                        double tolerance, const Context& context) {
  if (!(tolerance >= 0))
    Fail<InvalidOption>("the tolerance must not be negative; got {}", tolerance);
  const Sample rows = EncodeRows(context, model, inputs, targets);
  const auto error_of = [&](const Network& network) {
    return ErrorInUserUnits(model.outputs(), network.Predict(context, rows.inputs), rows);
  };
  // Scaled targets have the spread of the training rows, which may exceed that of these.
  double spread = 1;
  for (const Moments& moments : ColumnMoments(rows.targets, rows.weights)) {
    if (!model.outputs().classifies()) spread = std::min(spread, moments.deviation);
  }
  std::optional<Trained> smaller = Simplifier(context, model, rows, tolerance * spread).Run();
  const double before = error_of(model.network());
  if (!smaller) return {model, before, before};
  smaller->method = Format("{}, simplified from {} units", model.summary().method,
                           model.network().units().count());
  smaller->history = model.summary().history;
  return {Assemble(context, model.encoder(), model.outputs(), SampleRows(rows), rows.rows(),
                   *smaller, model.summary().options, 0),
          before, error_of(smaller->network)};
}

}  // namespace rbfnet
