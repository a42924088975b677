#include "process/search.h"

#include "basis/facts.h"
#include "core/fail.h"

namespace rbfnet {
namespace {

// A step costs the cube of the observations, so the searches see only the first of many.
constexpr Index kFirstLookSize = 120;
constexpr Index kSearchSize = 160;
constexpr Index kPolishSize = 600;

constexpr int kSteps = 40;
constexpr double kMinGain = 0.2;  // In the logarithm of the evidence, as are the next two.
constexpr double kRoughGain = 1.5;
constexpr double kClearLead = 3;

// The evidence at an optimum overstates the gap between two, so their shares follow its root.
constexpr double kTemper = 0.5;
constexpr double kLeastShare = 0.1;
constexpr std::size_t kMostMembers = 2;  // A third adds units, and no accuracy.

constexpr Index kFewestToValidate = 4;

Matrix LeftOutMoments(const Context& context, const Family& family, const Runs& runs,
                      const Optimum& optimum, Vector& amplitudes) {
  const Covariance covariance = family.At(optimum);
  const Conditioned process(context, runs, family.trend().Features(runs), covariance);
  if (!process.sound()) return {runs.count(), runs.values.rows() + 1, kNaN};
  amplitudes = family.Amplitudes(process, covariance);
  return process.LeftOutMoments();
}

// Gaussian units are fuzzy rules and go into every export, so another basis must be clearly better.
double Handicap(const Form& form, const SearchOptions& options) {
  return (form.noisy ? options.doubt_of_noise : 0) + (form.basis != options.basis ? kClearLead : 0);
}

class Search {
 public:
  Search(const Context& context, const Runs& runs, const SearchOptions& options)
      : context_(context), runs_(runs), options_(options) {}

  FittedProcess Run(const FirstLook& look) const {
    std::vector<Optimum> optima = Searched(Starts(look), runs_.Head(kSearchSize), kSteps);
    if (runs_.size() > kSearchSize) {
      optima.resize(1);
      optima = Searched(std::move(optima), runs_.Head(kPolishSize), kSteps / 4);
    }
    if (!std::isfinite(optima[0].cost))
      Fail("no Gaussian process fits these runs; check for extreme values or gradients");
    const Family family = FamilyOf(optima[0].form);
    std::vector<Process::Member> members = Members(family, optima);
    Matrix held_out;
    if (runs_.count() >= kFewestToValidate) {
      const auto [means, stretch] = Validated(family, optima[0]);
      held_out = means;
      for (Process::Member& member : members) member.stretch = stretch;
    }
    const std::string method =
        Format("{} {} kernel{}", members.size(), kBasisNames[optima[0].form.basis],
               members.size() > 1 ? "s, averaged" : "");
    return {{runs_, family.trend(), std::move(members)}, std::move(held_out), method};
  }

 private:
  Family FamilyOf(const Form& form) const { return {runs_, form.basis, options_.noise}; }

  // The longest searches come first, so that the threads end together.
  std::vector<Optimum> Starts(const FirstLook& look) const {
    constexpr double kHopeless = 8;  // So much evidence behind.
    const Family family = FamilyOf({options_.basis});
    const bool noisy = look.exact.cost - look.noisy.cost > options_.doubt_of_noise + kClearLead;
    const Optimum& plain = noisy ? look.noisy : look.exact;
    // What looks like noise to the plain form may be a quick wave along one input.
    std::vector starts = {family.Start({options_.basis, true, noisy}, plain),
                          family.Start({options_.basis, true, !std::isfinite(look.exact.cost)}, 1)};
    // It takes many runs, and an error that stays large, to show a kink.
    const bool may_be_rough = runs_.count() >= 15 * runs_.points.cols() && look.mean_error > 1e-4;
    for (const Basis basis : {Basis::kMatern52, Basis::kMatern32}) {
      if (options_.tries_matern && may_be_rough)
        starts.push_back(family.Start({basis, true, noisy}, plain));
    }
    for (const Optimum& start : {look.exact, look.noisy}) {
      if (start.cost + Handicap(start.form, options_) < look.cost() + kHopeless)
        starts.push_back(start);
    }
    return starts;
  }

  // The best comes first.
  std::vector<Optimum> Searched(std::vector<Optimum> optima, const Runs& runs, int steps) const {
    context_.ParallelFor(std::ssize(optima), [&](Index n) {
      Optimum& optimum = optima[n];
      optimum = FamilyOf(optimum.form).Search(context_, runs, optimum, steps, kMinGain);
      optimum.cost += Handicap(optimum.form, options_);
    });
    std::ranges::stable_sort(optima, {}, &Optimum::cost);
    return optima;
  }

  // A network has one basis, so only optima with the best one's are averaged.
  std::vector<Process::Member> Members(const Family& family,
                                       std::span<const Optimum> optima) const {
    const Matrix features = family.trend().Features(runs_);
    std::vector<Process::Member> members;
    double total = 0;
    for (const Optimum& optimum : optima) {
      const double share = std::exp(kTemper * (optima[0].cost - optimum.cost));
      if (share < kLeastShare || members.size() == kMostMembers) break;
      if (optimum.form.basis != optima[0].form.basis) continue;
      const Covariance covariance = family.At(optimum);
      const Conditioned process(context_, runs_, features, covariance);
      if (!process.sound()) continue;
      members.push_back({covariance, family.Amplitudes(process, covariance), share});
      total += share;
    }
    if (members.empty()) Fail("the runs cannot be told apart; give noise a larger value");
    for (Process::Member& member : members) member.share /= total;
    return members;
  }

  // Every run helped to choose the covariance, so leaving it out of the weights alone would flatter
  // it. Each fold therefore searches again without its runs. Returns those predictions, and the
  // factor on the variances that their errors call for.
  std::pair<Matrix, double> Validated(const Family& family, const Optimum& best) const {
    const Index outputs = runs_.values.rows();
    constexpr int kTwinSteps = 5;        // Enough to lose what the optimum owed to those runs.
    constexpr double kHeavyTails = 1.4;  // The errors' tails are heavier than a normal's.
    const Index folds = runs_.size() > kSearchSize ? 1 : std::min<Index>(6, runs_.count());
    Matrix means(runs_.count(), outputs);
    Matrix scores = means;
    context_.ParallelFor(folds, [&](Index fold) {
      std::vector<Index> others = Iota(runs_.count());
      std::erase_if(others, [&](Index i) { return i % folds == fold; });
      const Optimum twin =
          folds == 1 ? best
                     : family.Search(context_, runs_.Take(others), best, kTwinSteps, kRoughGain);
      Vector amplitudes(outputs);
      const Matrix moments = LeftOutMoments(context_, family, runs_, twin, amplitudes);
      for (Index i = fold; i < runs_.count(); i += folds) {
        for (Index o = 0; o < outputs; ++o) {
          means(i, o) = moments(i, o);
          scores(i, o) = Square(runs_.values(o, i) - moments(i, o)) /
                         (amplitudes[o] * std::abs(moments(i, outputs)));
        }
      }
    });
    if (!AllFinite(means) || !AllFinite(scores)) return {{}, 1};
    const double mean = Sum(scores.flat()) / scores.flat().size();
    return {std::move(means), kHeavyTails * std::clamp(mean, 1.0, 100.0)};
  }

  const Context& context_;
  const Runs& runs_;
  const SearchOptions& options_;
};

}  // namespace

FirstLook FirstLook::At(const Context& context, const Runs& runs, const SearchOptions& options) {
  const Family family(runs, options.basis, options.noise);
  const Runs head = runs.Head(kFirstLookSize);
  FirstLook look;
  context.ParallelFor(2, [&](Index noisy) {
    if (options.noise && (*options.noise > 0) != (noisy == 1)) return;
    const Optimum start = family.Start({options.basis, false, noisy == 1}, 2);
    (noisy == 1 ? look.noisy : look.exact) =
        family.Search(context, head, start, kSteps, kRoughGain);
  });
  if (head.repeats > 0 && !options.noise) look.exact.cost = kInfinity;
  if (!std::isfinite(look.cost()) || head.count() < kFewestToValidate) return look;

  const Index outputs = head.values.rows();
  const Optimum& better = look.exact.cost < look.noisy.cost ? look.exact : look.noisy;
  Vector amplitudes(outputs);
  const Matrix moments = LeftOutMoments(context, family, head, better, amplitudes);
  look.noise = family.At(better).noise * Sum(amplitudes) / outputs;
  look.mean_error = SquaredDistance(Transposed(moments.Cols(0, outputs)).flat(),
                                    Matrix(head.values.Cols(0, head.count())).flat()) /
                    (outputs * head.count());
  return look;
}

FittedProcess FitProcess(const Context& context, const Runs& runs, const FirstLook& look,
                         const SearchOptions& options) {
  return Search(context, runs, options).Run(look);
}

}  // namespace rbfnet
