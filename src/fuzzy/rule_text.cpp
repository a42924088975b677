
#include <ranges>

#include "core/format.h"
#include "core/numeric.h"
#include "fuzzy/clause_text.h"
#include "fuzzy/cycle_text.h"
#include "network/rounding.h"
#include "rbfnet/fuzzy/rules.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

// A condition is left out if its membership's logarithm varies by less than this over the training
// range.
constexpr double kFaintCondition = 0.05;
constexpr double kHalfMembership = 0.69;

// A slope is left out if it moves the output by less than this many standard deviations.
constexpr double kFaintSlope = 0.02;

// With three significant digits of `scale`.
std::string Rounded(double value, double scale) {
  const double extra = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(scale));
  const int digits = static_cast<int>(std::fmin(std::fmax(3 + extra, 1), 15));
  if (extra < -3) return "0";
  const std::string text = Format("{:.{}g}", value, digits);
  return text.contains("e+0") ? Format("{:.0f}", std::stod(text)) : text;
}

std::string Rounded(double value) { return Rounded(value, std::abs(value)); }

class RuleWriter {
 public:
  explicit RuleWriter(const Model& model)
      : encoder_(model.encoder()),
        outputs_(model.outputs()),
        names_(encoder_.InputNames()),
        normalized_(model.network().units().normalize) {}

  Reading Read(const Rule& rule) const {
    Reading reading = AboutOrigin(rule);
    std::vector<std::string> asks;
    const auto add = [&](const std::string& column, const std::string& text) {
      asks.push_back(Printable(text));
      reading.conditions.push_back({column, asks.back()});
    };
    for (Index k = 0; k < std::ssize(encoder_.columns()); ++k) {
      std::vector<std::string> parts;
      AddConditions(rule, k, parts);
      if (!parts.empty()) add(encoder_.columns()[k].name, Join(parts, " AND "));
    }
    for (Index k = encoder_.own_width(); k < encoder_.width(); ++k) {
      constexpr double kMixRange = 4;  // A mix has a deviation of one.
      if (Exponent(rule, k, rule.centers[k] + kMixRange / 2) <= Faint(rule)) continue;
      add(names_[k], Format("{} is {} {} (± {})", names_[k], rule.spike ? "near" : "about",
                            Rounded(rule.centers[k], rule.widths[k]), Rounded(rule.widths[k])));
    }
    reading.text = Format("IF {} THEN {}", asks.empty() ? "anything" : Join(asks, " AND "),
                          Printable(Conclusion(rule, reading)));
    return reading;
  }

 private:
  bool Averaged(const Rule& rule) const { return normalized_ && !rule.spike; }

  static double Exponent(const Rule& rule, Index input, double value) {
    const double gap = (value - rule.centers[input]) / rule.widths[input];
    return rule.spike ? std::abs(gap) : Square(gap) / 2;
  }

  // What it costs in log membership for an indicator to be on.
  static double CostOfOn(const Rule& rule, Index input) {
    return Exponent(rule, input, 1) - Exponent(rule, input, 0);
  }

  void AddConditions(const Rule& rule, Index k, std::vector<std::string>& conditions) const {
    const ColumnEncoding& column = encoder_.columns()[k];
    const Index first = encoder_.FirstInput(k);
    if (!column.numeric()) {
      AddLevels(rule, column, first, conditions);
      return;
    }
    Index input = first;
    if (column.has_value()) {
      const double nearest = Exponent(rule, input, Nearest(rule.centers[input], column));
      const double farthest = std::max(Exponent(rule, input, column.warp(column.low)),
                                       Exponent(rule, input, column.warp(column.high)));
      if (farthest - nearest > Faint(rule)) conditions.push_back(About(rule, column, input));
      ++input;
    }
    if (column.flags_empty)
      AddChoice(column.name, {"given", "empty"}, {0, CostOfOn(rule, input++)}, Faint(rule),
                conditions);
    for (const double period : column.periods) {
      const std::string text = CycleText(column, period, Faint(rule), [&](double angle) {
        return Exponent(rule, input, std::cos(angle)) + Exponent(rule, input + 1, std::sin(angle));
      });
      if (!text.empty()) conditions.push_back(text);
      input += 2;
    }
  }

  // On a bent scale the two sides of a membership differ, so it gives their ends.
  static std::string About(const Rule& rule, const ColumnEncoding& column, Index input) {
    const Warp& warp = column.warp;
    const double center = warp.Inverse(rule.centers[input]);
    const double width = warp.InverseWidth(rule.centers[input], rule.widths[input]);
    const bool time = column.kind == ColumnKind::kTime;
    const auto text = [&](double value, double scale) {
      return time ? TimeText(width > 10 ? std::round(value) : value) : Rounded(value, scale);
    };
    const char* const word = rule.spike ? "near" : "about";
    if (!warp.bends())
      return Format("{} is {} {} (± {}{})", column.name, word, text(center, width), Rounded(width),
                    time ? " days" : "");
    const auto end = [&](double side) {
      return warp.Inverse(Nearest(rule.centers[input] + side * rule.widths[input], column));
    };
    const double middle = end(0);
    const double scale = std::max(std::abs(middle), 1e-3 * width);
    return Format("{} is {} {} ({} to {})", column.name, word, text(middle, std::min(width, scale)),
                  text(end(-1), std::min(width, scale)), text(end(1), width));
  }

  void AddLevels(const Rule& rule, const ColumnEncoding& column, Index first,
                 std::vector<std::string>& conditions) const {
    std::vector<std::string> levels(column.levels.begin(),
                                    column.levels.begin() + column.indicators());
    if (column.flags_empty) levels.emplace_back("empty");
    Vector costs;
    for (Index n = 0; n < std::ssize(levels); ++n) costs.push_back(CostOfOn(rule, first + n));
    if (column.coded) {
      const Index code = first + column.width() - 1;
      if (column.indicators() < std::ssize(column.levels)) {
        levels.emplace_back("a rarer one");
        costs.push_back(0);
      }
      if (const double level = rule.centers[code];
          rule.spike && level >= 0 && level < std::ssize(column.levels)) {
        levels = {column.levels[static_cast<Index>(level)], "another"};
        costs = {0, 1 / rule.widths[code]};
      }
    }
    if (!costs.empty()) AddChoice(column.name, levels, costs, Faint(rule), conditions);
  }

  // A large THEN-part makes much of a small change in membership.
  double Faint(const Rule& rule) const {
    double size = 1;
    for (std::size_t o = 0; o < rule.constants.size(); ++o) {
      size = std::max(size, std::abs(rule.constants[o] - (Averaged(rule) ? outputs_.shift[o] : 0)) /
                                (4 * outputs_.scale[o]));
    }
    return rule.slopes.empty() ? kFaintCondition / size : kFaintCondition;
  }

  static double Nearest(double value, const ColumnEncoding& column) {
    return std::min(std::max(value, column.warp(column.low)), column.warp(column.high));
  }

  // Names the levels that the rule prefers, or those that it shuns if they are fewer.
  static void AddChoice(const std::string& name, const std::vector<std::string>& levels,
                        const Vector& costs, double faint, std::vector<std::string>& conditions) {
    const auto [least, most] = std::ranges::minmax(costs);
    if (!(most - least > 4 * faint)) return;
    std::vector<std::string> liked;
    std::vector<std::string> shunned;
    for (std::size_t n = 0; n < levels.size(); ++n)
      (costs[n] < (least + most) / 2 ? liked : shunned).push_back(levels[n]);
    const bool negate = shunned.size() < liked.size();
    conditions.push_back(Format("{} is {}{}{}", name,
                                most - least < kHalfMembership ? "rather " : "",
                                !negate              ? ""
                                : shunned.size() > 1 ? "neither "
                                                     : "not ",
                                negate ? Join(shunned, " nor ") : Join(liked, " or ")));
  }

  // Null for an input that is not a number's value.
  const ColumnEncoding* NumberOf(Index input) const {
    const auto [role, column, level] = encoder_.inputs()[input];
    return role == InputMap::Input::Role::kValue ? &encoder_.columns()[column] : nullptr;
  }

  double WarpedRange(Index input) const {
    const ColumnEncoding* column = NumberOf(input);
    return column != nullptr ? column->warp(column->high) - column->warp(column->low) : 1;
  }

  // The THEN-part is stated about the rule's own centre, where its constant means something.
  Reading AboutOrigin(const Rule& rule) const {
    Reading reading{
        .origin = Vector(encoder_.width()), .values = rule.constants, .slopes = rule.slopes};
    for (Index k = 0; k < rule.slopes.cols(); ++k) {
      const ColumnEncoding* column = NumberOf(k);
      if (column == nullptr) continue;
      const double origin = reading.origin[k] =
          rule.widths[k] > WarpedRange(k) ? column->fill
                                          : column->warp.Inverse(Nearest(rule.centers[k], *column));
      for (Index o = 0; o < rule.slopes.rows(); ++o) {
        reading.values[o] += rule.slopes(o, k) * column->warp(origin);
        reading.slopes(o, k) *= column->warp.Slope(origin);
      }
    }
    return reading;
  }

  std::string Expression(const Reading& then, Index o) const {
    std::string text = Rounded(then.values[o], outputs_.scale[o] / 2);
    for (Index k = 0; k < then.slopes.cols(); ++k) {
      const double origin = then.origin[k];
      const double slope = then.slopes(o, k);
      const double range = WarpedRange(k) / encoder_.WarpOf(k).Slope(origin);
      if (!(std::abs(slope) * range >= kFaintSlope * outputs_.scale[o])) continue;
      const ColumnEncoding* column = NumberOf(k);
      const std::string term = column == nullptr ? Format("[{}]", names_[k])
                               : column->kind == ColumnKind::kTime
                                   ? Format("({} - {})", names_[k], TimeText(origin))
                                   : Format("({} {} {})", names_[k], origin < 0 ? '+' : '-',
                                            Rounded(std::abs(origin), range / 10));
      text += Format(" {} {} {}", slope < 0 ? '-' : '+', Rounded(std::abs(slope)), term);
    }
    return text;
  }

  std::string Conclusion(const Rule& rule, const Reading& then) const {
    const char* const sign = Averaged(rule) || !rule.unit ? "=" : "+=";
    if (outputs_.classifies() && Averaged(rule) && rule.slopes.empty()) {
      Matrix chances(AsRow(rule.constants));
      outputs_.Apply(chances);
      const Index best = ArgMax(chances.flat());
      return Format("{} = {} ({:.0f}%)", outputs_.names[0], outputs_.labels[best],
                    100 * chances(0, best));
    }
    if (outputs_.labels.size() == 2) {
      Reading lead = then;
      lead.values[1] -= then.values[0];
      AddScaled(-1, then.slopes.Row(0), lead.slopes.Row(1));
      return Format("lead of {} over {} {} {}", outputs_.labels[1], outputs_.labels[0], sign,
                    Expression(lead, 1));
    }
    // Of many classes, a constant rule names the three that it moves most.
    Vector sizes = rule.constants;
    for (double& size : sizes) size = std::abs(size);
    std::vector<Index> shown = LargestFirst(sizes);
    if (outputs_.classifies() && rule.slopes.empty() && shown.size() > 3) shown.resize(3);
    std::ranges::sort(shown);
    std::vector<std::string> parts;
    parts.reserve(shown.size());
    for (const Index o : shown) {
      parts.push_back(Format("{} {} {}",
                             outputs_.classifies()
                                 ? "score of " + outputs_.labels[o]
                                 : (outputs_.link == Link::kLog ? "log " : "") + outputs_.names[o],
                             sign, Expression(then, o)));
    }
    return Join(parts, ", ");
  }

  const InputMap& encoder_;
  const Outputs& outputs_;
  std::vector<std::string> names_;
  bool normalized_;
};

std::string MixesText(const InputMap& map) {
  const std::vector<std::string> names = map.InputNames();
  std::string text;
  for (Index m = 0; m < map.mixes().rows(); ++m) {
    std::string line = names[map.own_width() + m] + " =";
    for (Index k = 0; k < map.own_width(); ++k) {
      const double factor = map.mixes()(m, k) / map.scales()[k];
      if (factor != 0)
        line += Format(" {} {} {}", factor < 0 ? '-' : '+', Rounded(std::abs(factor)), names[k]);
    }
    text += Printable(line) + "\n";
  }
  return text;
}

std::string Heading(const Model& model, Index count) {
  const Units& units = model.network().units();
  std::string text = units.gated() ? Format("{} rule{}, the most important first.", count - 1,
                                            count == 2 ? "" : "s")
                                   : Format(
                                         "{} rules, with the share of the data that each covers. "
                                         "They are {}, each as far as it fires.",
                                         count, units.normalize ? "averaged" : "added");
  if (const Index spikes = model.network().spikes().count(); spikes > 0)
    text +=
        Format(" The last {} are spikes, which are added to those and follow single rows.", spikes);
  text += "\n" + (units.gated() ? ClauseLegend(model) : "");
  if (std::ranges::any_of(model.encoder().columns(),
                          [](const auto& column) { return column.warp.bends(); }))
    text += "Skewed columns are read on a bent scale, so their slopes hold near the value named.\n";
  return text + MixesText(model.encoder());
}

}  // namespace

std::vector<Reading> ReadRules(const Model& model, std::span<const Rule> rules) {
  const RuleWriter writer(model);
  std::vector<Reading> readings;
  for (const Rule& rule : rules) {
    const bool of_clauses = model.network().units().gated() && !rule.spike && rule.slopes.empty();
    readings.push_back(of_clauses ? ReadClauses(model, rule) : writer.Read(rule));
  }
  return readings;
}

std::string RulesText(const Model& model) {
  constexpr Index kMostShown = 100;
  constexpr Index kMainRules = 40;
  const std::vector<Rule> rules = RulesOf(model);
  const Index count = std::ssize(rules);
  const Index spikes = model.network().spikes().count();
  const bool gated = model.network().units().gated();
  const bool whole = count <= kMostShown || (gated && model.network().weights().linear.empty());
  const Index shown = whole ? count : std::min(kMainRules, count - spikes + 5);
  std::string text = Heading(model, count);
  const std::vector<Reading> readings = ReadRules(model, std::span(rules).first(shown));
  for (const auto& [rule, reading] : std::views::zip(rules, readings)) {
    text += !gated ? Format("{:3}. {:5.1f}%  {}\n", rule.number, 100 * rule.coverage, reading.text)
            : rule.unit ? Format("{:3}. {}    ({} of rows)\n", rule.number, reading.text,
                                 Percent(rule.coverage))
                        : Format("     {}\n", reading.text);
  }
  if (shown < count)
    text += Format(
        "... and {} more. The JSON has them all; for a few that say most, fit with "
        "max_conditions=4.\n",
        count - shown);
  return text;
}

}  // namespace rbfnet
