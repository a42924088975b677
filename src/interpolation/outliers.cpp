#include "interpolation/outliers.h"

#include <ranges>

#include "interpolation/local_fits.h"

namespace rbfnet {
namespace {

constexpr Index kFewestSites = 20;
constexpr Index kScreenNeighbors = 12;
constexpr int kMostPeels = 5;

// A spike's score is over so many deviations of all the scores, so many times their 99th
// percentile, and so many times any around it.
constexpr double kOverAll = 7;
constexpr double kOverTail = 4;
constexpr double kOverNeighbors = 4;

// A smaller misfit, as a share of the values' spread, does no harm whatever its score.
constexpr double kHarmless = 0.02;

bool LooksLikeMarker(double value) {
  const double size = std::abs(value);
  const bool nines = std::round(std::log10(size)) >= 2 &&
                     std::abs(std::pow(10, std::round(std::log10(size))) - size - 0.5) <= 0.5 &&
                     std::fmod(size, 10) >= 9;
  return nines || size == 32767 || size == 32768 || size == 65535 || size >= 1e20;
}

class Screen {
 public:
  Screen(const Context& context, const System& system, MatrixView values)
      : context_(context), system_(system), values_(values) {
    Rescore(Iota(system.size()));
    Vector sizes = scores_;
    constexpr double kDeviationsPerMedian = 1.48;
    limit_ = kOverAll * kDeviationsPerMedian * Quantile(sizes, 0.5);
    sizes.assign_range(values.Row(0));
    harmless_ = kHarmless * (Quantile(sizes, 0.95) - Quantile(sizes, 0.05));
  }

  // A spike spoils its neighbours' scores, and may hide another. So the worst sites are peeled off,
  // and then put back in reverse unless they still stand out; a real peak is rebuilt from its foot.
  void Run() {
    std::vector<std::vector<Index>> peels;
    for (int peel = 0; peel < kMostPeels; ++peel) {
      std::vector<Index> worst = Iota(system_.size());
      std::erase_if(worst, [&](Index site) { return aside_[site] != 0 || !StandsOut(site, 1); });
      // Most of the sites must stay, to judge the rest by.
      if (worst.empty() || std::ssize(worst) + std::ranges::count(aside_, 1) > system_.size() / 4)
        break;
      Flag(peels.emplace_back(std::move(worst)), 1);
    }
    // Ore grades and mountains have heavy tails of their own, which a spike must stand out from
    // too.
    Vector kept;
    for (Index site = 0; site < system_.size(); ++site) {
      if (aside_[site] == 0) kept.push_back(scores_[site]);
    }
    limit_ = std::max(limit_, kOverTail * Quantile(std::move(kept), 0.99));
    for (int round = 0; round < 2; ++round) {
      for (std::vector<Index> sound : std::views::reverse(peels)) {
        std::erase_if(sound, [&](Index site) {
          return aside_[site] == 0 || StandsOut(site, kOverNeighbors);
        });
        Flag(sound, 0);
      }
    }
  }

  bool IsAside(Index site) const { return aside_[site] != 0; }
  double error(Index site) const { return errors_[site]; }

 private:
  std::vector<Neighbor> Around(Index site, Index count, std::span<const char> excluded) const {
    std::vector<Neighbor> found;
    levels_.Find(system_.sites.Row(site), {count, 0, site, excluded}, found);
    return found;
  }

  bool StandsOut(Index site, double factor) const {
    return scores_[site] > limit_ && std::abs(errors_[site]) > harmless_ &&
           std::ranges::all_of(Around(site, neighbors_, aside_), [&](const Neighbor& neighbor) {
             return scores_[site] >= factor * scores_[neighbor.row];
           });
  }

  void Flag(std::span<const Index> sites, char aside) {
    std::vector<Index> affected(std::from_range, sites);
    for (const Index site : sites) {
      aside_[site] = aside;
      for (const Neighbor& neighbor : Around(site, 3 * neighbors_, {}))
        affected.push_back(neighbor.row);
    }
    std::ranges::sort(affected);
    affected.erase(std::ranges::unique(affected).begin(), affected.end());
    Rescore(affected);
  }

  void Rescore(std::span<const Index> sites) {
    const Misfits misfits = Misfits::Of(context_, system_, levels_, values_, sites,
                                        {.count = neighbors_, .excluded = aside_});
    for (Index n = 0; n < std::ssize(sites); ++n) {
      errors_[sites[n]] = misfits.errors(n, 0);
      scores_[sites[n]] = std::abs(misfits.scores(n, 0));
    }
  }

  const Context& context_;
  const System& system_;
  MatrixView values_;
  Levels levels_{system_.sites};
  Index neighbors_ = std::min(NeighborsFor(system_, kScreenNeighbors), system_.size() * 2 / 3);
  std::vector<char> aside_ = std::vector<char>(system_.size());
  Vector errors_ = Vector(system_.size());
  Vector scores_ = errors_;
  double limit_ = 0;
  double harmless_ = 0;
};

}  // namespace

std::vector<Index> MarkerRows(std::span<const double> values) {
  Vector others(std::from_range, values);
  std::erase_if(others, LooksLikeMarker);
  if (others.size() < 2 || others.size() == values.size()) return {};
  const auto [low, high] = std::ranges::minmax(others);
  const double margin = (high - low) / 2;
  std::vector<Index> rows = Iota(std::ssize(values));
  std::erase_if(rows,
                [&](Index i) { return values[i] >= low - margin && values[i] <= high + margin; });
  return rows;
}

std::pair<std::vector<Index>, double> SpikeRows(const Context& context, const Sites& sites,
                                                MatrixView values) {
  const System& system = sites.system();
  if (system.size() < std::max(kFewestSites, 2 * std::lround(Monomials::Count(system.sites.cols(),
                                                                              system.degree))) ||
      system.degree < MinimumDegree(system.basis))
    return {};
  const Matrix merged = sites.Merge(values);
  Screen screen(context, system, merged);
  screen.Run();
  // Of the repeats of a bad site, only those that are off by as much as their mean are to blame.
  std::vector<Index> rows = Iota(values.rows());
  std::erase_if(rows, [&](Index row) {
    const Index site = sites.SiteOf(row);
    return !screen.IsAside(site) || (values(row, 0) - merged(0, site)) / screen.error(site) < -0.5;
  });
  double squares = 0;
  for (const Index row : rows) squares += Square(screen.error(sites.SiteOf(row)));
  return {std::move(rows), squares};
}

}  // namespace rbfnet
