#include "validation/folds.h"

#include <map>

#include "core/numeric.h"

namespace rbfnet {
namespace {

constexpr Index kUsualParts = 6;
constexpr Index kFewRows = 3000;
constexpr Index kManyRows = 12'000;
constexpr Index kMostHeldRows = 20'000;
constexpr Index kNeverHeld = -1;

// How the rows are shared out, and how many of the parts get a fold.
struct Deal {
  std::vector<Index> part_of;
  Index folds = 0;
};

Index PartsFor(Index rows) {
  return rows > kFewRows ? std::max<Index>(10, rows / kMostHeldRows) : std::min(kUsualParts, rows);
}

Index FoldsFor(Index rows) {
  return rows <= kFewRows ? PartsFor(rows) : rows <= 6000 ? 3 : rows <= kManyRows ? 2 : 1;
}

Deal DealRows(const Sample& rows, bool classes) {
  constexpr Index kFewestRows = 4;
  std::vector<std::vector<Index>> strata(classes ? rows.targets.cols() : 1);
  for (Index i = 0; i < rows.rows(); ++i)
    strata[classes ? ArgMax(rows.targets.Row(i)) : 0].push_back(i);
  Deal deal{std::vector(rows.rows(), kNeverHeld)};
  Index dealt = 0;
  for (const std::vector<Index>& stratum : strata) {
    if (stratum.size() < 2) continue;
    for (const Index row : stratum) deal.part_of[row] = dealt++ % PartsFor(rows.rows());
  }
  deal.folds = dealt < kFewestRows ? 0 : std::min(dealt, FoldsFor(rows.rows()));
  return deal;
}

// Each group joins the part that has the fewest rows so far.
Deal DealGroups(const Sample& rows) {
  constexpr Index kEnoughGroups = 200;  // It is they, and not the rows, that are independent.
  std::map<double, Index> sizes;
  for (const double group : rows.groups) ++sizes[group];
  const Index groups = std::ssize(sizes);
  Vector filled(groups < kUsualParts * kEnoughGroups ? std::min(groups, kUsualParts)
                                                     : PartsFor(rows.rows()));
  std::map<double, Index> part_of_group;
  Deal deal;
  for (const double group : rows.groups) {
    const auto [entry, added] = part_of_group.try_emplace(group, ArgMin(filled));
    if (added) filled[entry->second] += sizes[group];
    deal.part_of.push_back(entry->second);
  }
  const Index parts = std::ssize(filled);
  const Index affordable = rows.rows() > 4 * kManyRows ? 3 : kUsualParts;
  const Index wanted = std::min(CeilDiv(kEnoughGroups * parts, groups), affordable);
  deal.folds = groups < 2 ? 0 : std::min(parts, std::max(wanted, FoldsFor(rows.rows())));
  return deal;
}

// Parts are eighths of the rows, from the last back. The first half is never held out.
Deal DealTimes(const Sample& rows) {
  constexpr Index kParts = 8;
  Vector times = rows.groups;
  std::ranges::sort(times);
  Deal deal{{}, rows.rows() < 4 ? 0 : rows.rows() <= kManyRows ? kParts / 2 : 2};
  for (const double time : rows.groups) {
    const Index earlier = std::ranges::lower_bound(times, time) - times.begin();
    deal.part_of.push_back(earlier == 0 ? kParts
                                        : (rows.rows() - 1 - earlier) * kParts / rows.rows());
  }
  if (rows.rows() >= 4) {
    // Long groups can leave a part empty.
    while (deal.folds < kParts && std::ranges::min(deal.part_of) >= deal.folds) ++deal.folds;
  }
  return deal;
}

}  // namespace

Folds Folds::Of(const Sample& rows, bool classes, Index enough_rows) {
  const Deal deal = rows.groups.empty() ? DealRows(rows, classes)
                    : rows.in_time      ? DealTimes(rows)
                                        : DealGroups(rows);
  // A few groups or spells of time say little, however many rows they have.
  if (!rows.groups.empty() && enough_rows > 1) enough_rows = rows.rows();
  Folds folds;
  for (Index part = 0; part < deal.folds && folds.held.rows() < enough_rows; ++part) {
    std::vector<Index> kept;
    std::vector<Index> held;
    for (Index i = 0; i < rows.rows(); ++i) {
      if (deal.part_of[i] == part && std::ssize(held) < 2 * kMostHeldRows) held.push_back(i);
      if (rows.in_time ? deal.part_of[i] > part : deal.part_of[i] != part) kept.push_back(i);
    }
    if (held.empty()) continue;
    const Sample judges = rows.Take(held);
    folds.parts.push_back({folds.count(), folds.held.rows(), judges.rows()});
    folds.training.push_back(rows.Take(kept));
    folds.kept.push_back(std::move(kept));
    folds.held.Append(judges.Take(InGroupOrder(judges)));
  }
  return folds;
}

std::vector<HeldPart> Folds::SeveralParts() const {
  if (count() > 1 || held.rows() < 2) return parts;
  Index half = held.rows() / 2;
  while (half > 1 && !held.groups.empty() && held.groups[half - 1] == held.groups[half]) --half;
  return {{0, 0, half}, {0, half, held.rows() - half}};
}

std::vector<Index> InGroupOrder(const Sample& rows) {
  std::vector<Index> order = Iota(rows.rows());
  if (!rows.groups.empty())
    std::ranges::stable_sort(order, {}, [&](Index i) { return rows.groups[i]; });
  return order;
}

}  // namespace rbfnet
