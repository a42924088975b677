
#include "core/format.h"
#include "core/numeric.h"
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

  std::string Text(const Rule& rule) const {
    std::vector<std::string> conditions;
    for (Index k = 0; k < std::ssize(encoder_.columns()); ++k) AddConditions(rule, k, conditions);
    return Printable(Format("IF {} THEN {}",
                            conditions.empty() ? "anything" : Join(conditions, " AND "),
                            Conclusion(rule)));
  }

 private:
  static double Exponent(const Rule& rule, Index input, double value) {
    return Square((value - rule.centers[input]) / rule.widths[input]) / 2;
  }

  // What it costs in log membership for an indicator to be on.
  static double CostOfOn(const Rule& rule, Index input) {
    return Exponent(rule, input, 1) - Exponent(rule, input, 0);
  }

  void AddConditions(const Rule& rule, Index k, std::vector<std::string>& conditions) const {
    const ColumnEncoding& column = encoder_.columns()[k];
    const Index first = encoder_.FirstInput(k);
    if (!column.numeric()) {
      std::vector<std::string> levels = column.levels;
      if (column.flags_empty) levels.emplace_back("empty");
      Vector costs;
      for (Index n = 0; n < column.width(); ++n) costs.push_back(CostOfOn(rule, first + n));
      if (!costs.empty()) AddChoice(column.name, levels, costs, Faint(rule), conditions);
      return;
    }
    const double center = rule.centers[first];
    const double width = rule.widths[first];
    const double nearest = Exponent(rule, first, Nearest(center, column));
    if (std::max(Exponent(rule, first, column.low), Exponent(rule, first, column.high)) - nearest >
        Faint(rule)) {
      conditions.push_back(column.kind == ColumnKind::kTime
                               ? Format("{} is about {} (± {} days)", column.name,
                                        TimeText(width > 10 ? std::round(center) : center),
                                        Rounded(width))
                               : Format("{} is about {} (± {})", column.name,
                                        Rounded(center, width), Rounded(width)));
    }
    if (column.flags_empty)
      AddChoice(column.name, {"given", "empty"}, {0, CostOfOn(rule, first + 1)}, Faint(rule),
                conditions);
  }

  // A large THEN-part makes much of a small change in membership.
  double Faint(const Rule& rule) const {
    double size = 1;
    for (std::size_t o = 0; o < rule.constants.size(); ++o) {
      size = std::max(size, std::abs(rule.constants[o] - (normalized_ ? outputs_.shift[o] : 0)) /
                                (4 * outputs_.scale[o]));
    }
    return rule.slopes.empty() ? kFaintCondition / size : kFaintCondition;
  }

  static double Nearest(double value, const ColumnEncoding& column) {
    return std::min(std::max(value, column.low), column.high);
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

  // Stated about the rule's own centre, where its constant means something.
  std::string Expression(const Rule& rule, Index o) const {
    double constant = rule.constants[o];
    std::string terms;
    for (Index k = 0; k < rule.slopes.cols(); ++k) {
      const ColumnEncoding& column = encoder_.columns()[encoder_.inputs()[k].column];
      const bool value = encoder_.inputs()[k].role == InputMap::Input::Role::kValue;
      const double range = value ? column.high - column.low : 1;
      const double pivot = !value                   ? 0
                           : rule.widths[k] > range ? column.fill
                                                    : Nearest(rule.centers[k], column);
      const double slope = rule.slopes(o, k);
      constant += slope * pivot;
      if (std::abs(slope) * range < kFaintSlope * outputs_.scale[o]) continue;
      const std::string from =
          column.kind == ColumnKind::kTime
              ? "- " + TimeText(pivot)
              : (pivot < 0 ? "+ " : "- ") + Rounded(std::abs(pivot), range / 10);
      terms += Format(" {} {} {}", slope < 0 ? '-' : '+', Rounded(std::abs(slope)),
                      value ? Format("({} {})", names_[k], from) : Format("[{}]", names_[k]));
    }
    return Rounded(constant, outputs_.scale[o] / 2) + terms;
  }

  std::string Conclusion(const Rule& rule) const {
    const char* const sign = normalized_ || !rule.unit ? "=" : "+=";
    if (outputs_.classifies() && normalized_ && rule.slopes.empty()) {
      Matrix chances(AsRow(rule.constants));
      outputs_.Apply(chances);
      const Index best = ArgMax(chances.flat());
      return Format("{} = {} ({:.0f}%)", outputs_.names[0], outputs_.labels[best],
                    100 * chances(0, best));
    }
    if (outputs_.labels.size() == 2) {
      Rule lead = rule;
      lead.constants[1] -= rule.constants[0];
      AddScaled(-1, rule.slopes.Row(0), lead.slopes.Row(1));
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
      parts.push_back(Format(
          "{} {} {}", outputs_.classifies() ? "score of " + outputs_.labels[o] : outputs_.names[o],
          sign, Expression(rule, o)));
    }
    return Join(parts, ", ");
  }

  const InputMap& encoder_;
  const Outputs& outputs_;
  std::vector<std::string> names_;
  bool normalized_;
};

}  // namespace

std::vector<std::string> RuleTexts(const Model& model, std::span<const Rule> rules) {
  const RuleWriter writer(model);
  std::vector<std::string> texts;
  for (const Rule& rule : rules) texts.push_back(writer.Text(rule));
  return texts;
}

std::string RulesText(const Model& model) {
  const std::vector<Rule> rules = RulesOf(model);
  const std::vector<std::string> texts = RuleTexts(model, rules);
  std::string text = Format(
      "{} rules, with the share of the data that each covers. They are {}, each as far as it "
      "fires.\n",
      rules.size(), model.network().units().normalize ? "averaged" : "added");
  for (std::size_t n = 0; n < rules.size(); ++n)
    text += Format("{:3}. {:5.1f}%  {}\n", n + 1, 100 * rules[n].coverage, texts[n]);
  return text;
}

}  // namespace rbfnet
