#include "table/levels.h"

#include <map>

#include "core/numeric.h"
#include "table/numbers.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

// Equal for texts that may stand for one value, however it was stored: 1, 1.0 and True; 02134 and
// 2134; a fraction in single and in double precision; a date with and without its midnight.
std::string LooseKey(std::string_view level) {
  level = Trim(level);
  if (const auto number =
          PlainNumber(level).or_else([&] { return ParseBoolean(level); }).or_else([&] {
            return ParseDuration(level);
          })) {
    if (IsLongInteger(level, *number)) return std::string(level);
    return NumberText(*number == std::round(*number) ? *number + 0.0 : static_cast<float>(*number));
  }
  const bool iso_date = level.size() >= 10 && level[4] == '-' && level[7] == '-';
  if (const auto days = iso_date ? ParseTime(level) : std::nullopt) return TimeText(*days);
  return Lower(level);
}

bool SpellsEmptyLevel(std::string_view level) {
  return SpellsMissing(level) && LooseKey(level) != "none";
}

}  // namespace

// Short codes such as "Aa" and "aa", and mixed case such as "AaBb", may differ on purpose. So may
// 1.1 and 1.10, or 02134 and 2134. Only a whole number's ".0" is a matter of storage.
std::string LevelKey(std::string_view level) {
  level = Trim(level);
  if (PlainNumber(level)) {
    const std::size_t point = level.find('.');
    const bool whole = level.find_first_not_of('0', point + 1) == std::string_view::npos;
    return Lower(whole ? level.substr(0, point) : level);
  }
  const std::string lower = Lower(level);
  const auto upper_after_lower = [](char a, char b) {
    return a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z';
  };
  const bool mixed = std::ranges::adjacent_find(level, upper_after_lower) != level.end();
  return lower == "no" || (level.size() > 2 && !mixed) ? lower : std::string(level);
}

Column NumbersAsText(const Column& column, Index rows) {
  std::unordered_map<double, double> codes;
  std::vector<std::string> levels;
  Vector cells(rows, kNaN);
  for (Index i = 0; i < rows; ++i) {
    if (std::isnan(column[i])) continue;
    const double value = column[i] + 0.0;  // Minus zero is zero.
    const auto [entry, added] = codes.try_emplace(value, levels.size());
    if (added)
      levels.push_back(column.kind == ColumnKind::kTime ? TimeText(value) : NumberText(value));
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

  // Unless they have an order: numbers by value, then words by their lower case, so that case never
  // changes the order.
  std::map<std::tuple<double, std::string, std::string>, std::vector<Index>> spellings;
  for (Index k = 0; k < std::ssize(counts); ++k) {
    const std::string_view level = Trim(text.levels[k]);
    if (counts[k] == 0 || level.empty()) continue;
    if (role == LevelRole::kInput && !has_gaps && SpellsEmptyLevel(level)) continue;
    const std::string key = LevelKey(level);
    spellings[{text.ordered ? k : PlainNumber(level).value_or(kInfinity), Lower(key), key}]
        .push_back(k);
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
  category.ordered = text.ordered;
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
