#include "table/levels.h"

#include <charconv>
#include <map>

#include "core/numeric.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

std::optional<double> PlainNumber(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (stop != text.end() || error != std::errc() || !std::isfinite(value)) return {};
  return value;
}

// Equal for texts that differ in case, or in how they write one whole number.
std::string LooseKey(std::string_view level) {
  level = Trim(level);
  const std::optional<double> number = PlainNumber(level);
  const bool whole = number && *number == std::round(*number) && std::abs(*number) < 0x1p53;
  return whole && level.find_first_of("eE") == std::string_view::npos ? NumberText(*number)
                                                                      : Lower(level);
}

bool SpellsEmptyLevel(std::string_view level) {
  return SpellsMissing(level) && LooseKey(level) != "none";
}

}  // namespace

// Short codes such as "Aa" and "aa", and mixed case such as "AaBb", may differ on purpose.
std::string LevelKey(std::string_view level) {
  level = Trim(level);
  const std::string loose = LooseKey(level);
  const auto upper_after_lower = [](char a, char b) {
    return a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z';
  };
  const bool mixed = std::ranges::adjacent_find(level, upper_after_lower) != level.end();
  return PlainNumber(level) || loose == "no" || (level.size() > 2 && !mixed) ? loose
                                                                             : std::string(level);
}

Column NumbersAsText(const Column& column, Index rows) {
  std::unordered_map<double, double> codes;
  std::vector<std::string> levels;
  Vector cells(rows, kNaN);
  for (Index i = 0; i < rows; ++i) {
    if (std::isnan(column[i])) continue;
    const auto [entry, added] = codes.try_emplace(column[i], levels.size());
    if (added) levels.push_back(NumberText(column[i]));
    cells[i] = entry->second;
  }
  Column text = Column::Numbers(column.name, std::move(cells));
  text.kind = ColumnKind::kText;
  text.levels = std::move(levels);
  return text;
}

double LevelIndex::CodeOf(std::string_view text) {
  if (text.empty()) return kNaN;
  auto found = codes_.find(text);
  if (found == codes_.end())
    found = codes_.emplace(levels_.emplace_back(text), std::ssize(codes_)).first;
  return found->second;
}

std::vector<Index> CountLevels(const Column& column, Index rows) {
  std::vector<Index> counts(column.levels.size());
  for (Index i = 0; i < rows; ++i) {
    if (column[i] >= 0) ++counts.at(static_cast<Index>(column[i]));
  }
  return counts;
}

Column MapLevels(const Column& column, Index rows, std::span<const double> values) {
  Vector cells(rows);
  for (Index i = 0; i < rows; ++i)
    cells[i] = column[i] >= 0 ? values[static_cast<Index>(column[i])] : kNaN;
  return Column::Numbers(column.name, std::move(cells));
}

Column AsCategory(const Column& column, Index rows, LevelRole role) {
  const Column text = column.has_levels() ? column : NumbersAsText(column, rows);
  const std::vector<Index> counts = CountLevels(text, rows);
  const bool has_gaps = std::reduce(counts.begin(), counts.end()) < rows;

  // Numbers by value, then words by their lower case, so that case never changes the order.
  std::map<std::tuple<double, std::string, std::string>, std::vector<Index>> spellings;
  for (Index k = 0; k < std::ssize(counts); ++k) {
    const std::string_view level = Trim(text.levels[k]);
    if (counts[k] == 0 || level.empty()) continue;
    if (role == LevelRole::kInput && !has_gaps && SpellsEmptyLevel(level)) continue;
    spellings[{PlainNumber(level).value_or(kInfinity), LooseKey(level), LevelKey(level)}].push_back(
        k);
  }

  Vector codes(counts.size(), kNaN);
  std::vector<std::string> levels;
  for (const auto& [key, members] : spellings) {
    for (const Index k : members) codes[k] = levels.size();
    const Index commonest = std::ranges::max(
        members, {}, [&](Index k) { return std::pair(counts[k], text.levels[k]); });
    levels.emplace_back(Trim(text.levels[commonest]));
  }
  Column category = MapLevels(text, rows, codes);
  category.kind = ColumnKind::kCategory;
  category.levels = std::move(levels);
  return category;
}

Vector MatchLevels(const Column& column, std::span<const std::string> known) {
  constexpr double kUnknown = -1;
  std::unordered_map<std::string, double> exact;
  std::unordered_map<std::string, double> loose;
  for (Index k = 0; k < std::ssize(known); ++k) {
    exact[known[k]] = k;
    const auto [entry, added] = loose.try_emplace(LooseKey(known[k]), k);
    if (!added) entry->second = kUnknown;
  }
  Vector codes;
  for (const std::string& level : column.levels) {
    if (const auto same = exact.find(level); same != exact.end()) {
      codes.push_back(same->second);
    } else if (const auto alike = loose.find(LooseKey(level)); alike != loose.end()) {
      codes.push_back(alike->second);
    } else {
      codes.push_back(SpellsEmptyLevel(level) ? kNaN : kUnknown);
    }
  }
  return codes;
}

}  // namespace rbfnet
