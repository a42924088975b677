#include "cli/axes.h"

#include <cctype>
#include <ranges>

#include "cli/tables.h"
#include "core/fail.h"
#include "core/suffixes.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

using Strings = std::vector<std::string>;

// Each list is of words between spaces.
struct Direction {
  std::string_view sure;   // These mean it wherever they stand in a name.
  std::string_view usual;  // These may mean something else: wind_x is no place.
};
constexpr Direction kEast{" lon lng longitude easting ", " x east long "};
constexpr Direction kNorth{" lat latitude northing ", " y north "};
constexpr std::string_view kDepthOrTime =
    " z depth elevation elev altitude alt height level pressure time date datetime timestamp ";
constexpr std::string_view kIdentifiers = " id index station name ";

// In lower case: "decimalLatitude (deg)" has decimal, latitude and deg.
Strings WordsOf(std::string_view name) {
  Strings words;
  unsigned char previous = ' ';
  for (const unsigned char c : name) {
    const bool starts =
        std::isalnum(previous) == 0 || (std::islower(previous) != 0 && std::isupper(c) != 0);
    if (std::isalnum(c) != 0 && starts) words.emplace_back();
    if (std::isalnum(c) != 0) words.back().push_back(static_cast<char>(std::tolower(c)));
    previous = c;
  }
  return words;
}

bool HasWord(std::string_view name, std::string_view list, Index among_first = kMaxColumns) {
  return std::ranges::any_of(
      WordsOf(name) | std::views::take(among_first),
      [&](const std::string& word) { return list.contains(" " + word + " "); });
}

Strings WithWord(Strings names, std::string_view list, Index among_first = kMaxColumns) {
  std::erase_if(names, [&](const std::string& name) { return !HasWord(name, list, among_first); });
  return names;
}

// Those that start with one of its words, or failing that hold a sure one.
Strings Along(const Strings& names, const Direction& direction) {
  const Strings plain = WithWord(names, Format("{}{}", direction.sure, direction.usual), 1);
  return plain.empty() ? WithWord(names, direction.sure) : plain;
}

// `surely` leaves x and y alone, since some national grids call the northing x.
bool NorthFirst(const Strings& names, bool surely) {
  const auto points = [&](const std::string& name, const Direction& direction) {
    return HasWord(name, direction.sure) || (!surely && HasWord(name, direction.usual));
  };
  return names.size() >= 2 && points(names[0], kNorth) && points(names[1], kEast) &&
         !points(names[0], kEast);
}

Axes EastFirst(Strings names, bool surely) {
  const bool reordered = NorthFirst(names, surely);
  if (reordered) std::swap(names[0], names[1]);
  return {std::move(names), reordered};
}

std::string SameAxisIn(const Table& queries, const std::string& name) {
  if (queries.Find(name)) return name;
  for (const std::string_view words : {" lon lng long longitude ", " lat latitude "}) {
    const Strings found = WithWord(queries.Names(), words);
    if (HasWord(name, words) && found.size() == 1) return found[0];
  }
  return name;
}

}  // namespace

Axes Axes::Of(const Arguments& arguments, const Context& context, const Table& others,
              bool in_space) {
  if (arguments.Has("--inputs"))
    return EastFirst(others.Select(NamesIn(arguments, "--inputs", &others)).Names(), true);
  const Strings all = others.Names();
  const Strings east = Along(all, kEast);
  const Strings north = Along(all, kNorth);
  Strings up = WithWord(all, " z ", 1);
  if (in_space && up.empty()) up = WithWord(all, kDepthOrTime);
  if (east.size() == 1 && north.size() == 1 && east != north &&
      (in_space ? up.size() == 1
                : up.empty() ||
                      (all.size() == 3 && (!arguments.Has("--cell") ||
                                           SuffixOf(arguments.TextOr("--output", "")) == ".nc")))) {
    if (!arguments.Has("--lonlat") && HasWord(north[0], " lat latitude "))
      context.Note("degrees are taken as flat coordinates; --lonlat puts them on the sphere");
    Axes axes{{east[0], north[0]}, others.Require(north[0]) < others.Require(east[0])};
    axes.names.append_range(up);
    axes.unused = WithWord(others.Without(axes.names).Names(), kDepthOrTime);
    return axes;
  }
  if (all.empty() || all.size() > (in_space ? 3 : 2) || !WithWord(all, kIdentifiers, 1).empty()) {
    Fail<InvalidOption>(
        "it is not plain which of {} are coordinates; name them, as in --inputs X,Y{}",
        QuotedList(all), in_space ? ",Z" : "");
  }
  return EastFirst(all, false);
}

Strings Axes::In(const Table& queries, const Table& points) const {
  if (queries.named && points.named) {
    for (const std::string& name : unused) {
      if (!queries.Find(name)) continue;
      Fail<InvalidOption>(
          "both tables have {}, which may be a coordinate; say which are: --inputs {},{} or "
          "--inputs {}",
          Quoted(name), Printable(Join(names, ",")), Printable(name), Printable(Join(names, ",")));
    }
    Strings own;
    for (const std::string& name : names) own.push_back(SameAxisIn(queries, name));
    return own;
  }
  if (!queries.named && !points.named && queries.columns.size() == points.columns.size())
    return names;
  if (queries.columns.size() != names.size())
    Fail("{} has {} columns, and should have the {} coordinates", queries.source,
         queries.columns.size(), names.size());
  if (reordered || NorthFirst(queries.Names(), false)) {
    Fail(
        "{} has no header, and the other table lists north before east; add a header to say which "
        "comes first",
        queries.named ? points.source : queries.source);
  }
  return queries.Names();
}

}  // namespace rbfnet::cli
