#include "rbfnet/training/options.h"

#include <charconv>
#include <ranges>

#include "basis/facts.h"
#include "core/numeric.h"
#include "loss/loss.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr auto NamesOf(Basis /*tag*/) { return kBasisNames; }
constexpr auto NamesOf(Task /*tag*/) { return Names<Task, 2>{{"regression", "classification"}}; }
constexpr auto NamesOf(Solver /*tag*/) {
  return Names<Solver, 4>{{"auto", "direct", "cg", "gradient"}};
}
constexpr auto NamesOf(LossKind /*tag*/) { return kLossNames; }
constexpr auto NamesOf(Validation /*tag*/) { return Names<Validation, 2>{{"auto", "time"}}; }
constexpr auto NamesOf(Consequent /*tag*/) { return Names<Consequent, 2>{{"constant", "linear"}}; }
constexpr auto NamesOf(WidthRule /*tag*/) {
  return Names<WidthRule, 3>{{"auto", "nearest", "shared"}};
}
constexpr auto NamesOf(Placement /*tag*/) {
  return Names<Placement, 8>{{"sample", "all", "kmeans", "lbg", "lbg_u", "ols", "gas", "grow"}};
}

// Calls visit(name, flag, field, help) for each option.
void VisitOptions(FitOptions& o, const auto& visit) {
  visit("task", "--task", o.task,
        "regression or classification; auto classifies text, or two whole numbers");
  visit("n_units", "--units", o.unit_count, "The most units (rules) to use");
  visit("centers", "--centers", o.centers, "How units are placed: " + NamesOf(Placement{}).List());
  visit("widths", "--widths", o.widths,
        "auto, nearest, shared, or a number of standard deviations");
  visit("n_neighbors", "--neighbors", o.neighbors, "How many other centres set a 'nearest' width");
  visit("overlap", "--overlap", o.overlap, "A factor on 'nearest' widths");
  visit("basis", "--basis", o.basis, "The radial function: " + kBasisNames.List());
  visit("normalize", "--normalize", o.normalize,
        "Whether activations are divided by their sum: true, false or auto");
  visit("consequent", "--consequent", o.consequent,
        "The THEN-part of a rule: constant, linear or auto");
  visit("refine", "--refine", o.refine,
        "Whether centres and widths then move by gradient: true, false or auto");
  visit("alpha", "--alpha", o.alpha, "The ridge penalty; 0 gives the pseudo-inverse");
  visit("solver", "--solver", o.solver, "For the output weights: " + NamesOf(Solver{}).List());
  visit("fit_intercept", "--fit-intercept", o.fit_intercept, "Whether to fit a constant term");
  visit("scale", "--scale", o.scale, "Whether distances are in standard deviations");
  visit("target_error", "--target-error", o.target_error,
        "Stop adding units at this training RMSE");
  visit("max_time", "--max-time", o.max_time,
        "Return the best model so far after this many seconds");
  visit("class_weight", "--class-weight", o.class_weights,
        "balanced, or LABEL=WEIGHT,LABEL=WEIGHT");
  visit("validation", "--validation", o.validation,
        "time, if the rows are in time order and the model is for later ones");
  visit("recipes", "--recipes", o.recipes, "Let growth try only these, such as tied,sparse");
  visit("warp", "--warp", o.warp,
        "Whether to learn a monotone scale for each number: true, false or auto");
  visit("loss", "--loss", o.loss,
        "For a regression: squared, huber, absolute, quantile, poisson or gamma");
  visit("quantile", "--quantile", o.quantile,
        "The share of targets that --loss quantile leaves below");
  visit("noise", "--noise", o.noise,
        "The targets' standard deviation about the function; 0 passes through the data");
  visit("periodic", "--periodic", o.periodic,
        "Columns that come round again, such as angle=360,hour=24");
  visit("max_conditions", "--max-conditions", o.max_conditions,
        "Fit up to 12 rules that a person can read, each on at most this many columns");
  visit("monotonic_cst", "", o.monotonic, "");
  visit("keep_background", "--keep-background", o.keep_background,
        "Whether the model keeps up to 512 training rows, to explain itself against");
  visit("forgetting", "", o.forgetting, "");
  visit("random_state", "--seed", o.seed, "One seed gives one model, on any number of threads");
}

template <class T>
std::optional<T> ReadNumber(std::string_view text) {
  T value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end()) return {};
  return value;
}

template <class T>
void Parse(std::string_view name, std::string_view text, T& field) {
  if constexpr (std::is_enum_v<T>) {
    field = NamesOf(field).Parse(name, Lower(text));
  } else if constexpr (std::is_same_v<T, bool>) {
    field =
        static_cast<int>(Names<int, 4>{{"false", "true", "no", "yes"}}.Parse(name, Lower(text))) %
            2 ==
        1;
  } else if (const auto value = ReadNumber<T>(text)) {
    field = *value;
  } else {
    Fail<InvalidOption>("{} must be a {}number; got {}", name,
                        std::is_integral_v<T> ? "non-negative whole " : "", Quoted(text));
  }
}

template <class T>
void Parse(std::string_view name, std::string_view text, std::optional<T>& field) {
  field.reset();
  if (Lower(text) != "auto" && Lower(text) != "none") Parse(name, text, field.emplace());
}

void Parse(std::string_view name, std::string_view text, decltype(FitOptions::centers)& field) {
  Parse(name, text, field.emplace<Placement>());
}

void Parse(std::string_view name, std::string_view text, decltype(FitOptions::widths)& field) {
  if (const auto number = ReadNumber<double>(text)) {
    field = *number;
  } else {
    Parse(Format("{}, if not a number,", name), text, field.emplace<WidthRule>());
  }
}

void Parse(std::string_view name, std::string_view text, std::map<std::string, double>& field) {
  field.clear();
  if (Lower(text) == "none") return;
  // A label may itself hold "=" or ",", as "<=50K" does, so an item ends only after a number.
  std::size_t start = 0;
  for (std::size_t equals = 0; (equals = text.find('=', equals)) != std::string_view::npos;) {
    const std::string_view label = Trim(text.substr(start, equals++ - start));
    const std::size_t end = std::min(text.find(',', equals), text.size());
    if (const auto number = ReadNumber<double>(Trim(text.substr(equals, end - equals)))) {
      field[std::string(label)] = *number;
      start = equals = end + 1;
    }
  }
  if (start < text.size() || field.empty())
    Fail<InvalidOption>("{} must be a number for each name, such as a=1,b=2; got {}", name,
                        Quoted(text));
}

void Parse(std::string_view name, std::string_view text, ClassWeights& field) {
  field = {.balanced = Lower(text) == "balanced"};
  if (!field.balanced) Parse(Format("{}, if not 'balanced',", name), text, field.by_label);
}

void Parse(std::string_view name, std::string_view text, Trends& field) {
  field = {};
  if (text.contains('=') || Lower(text) == "none") {
    Parse(name, text, field.by_name);
    return;
  }
  for (const auto item : std::views::split(text, ','))
    Parse(name, Trim(std::string_view(item)), field.in_order.emplace_back());
}

void Parse(std::string_view name, std::string_view text, std::vector<std::string>& field) {
  field.clear();
  if (Lower(text) == "auto") return;
  for (const auto item : std::views::split(text, ','))
    field.push_back(Lower(Trim(std::string_view(item))));
  if (field.empty()) Fail<InvalidOption>("{} must be 'auto' or at least one name", name);
}

std::string TextOf(const std::vector<std::string>& field) {
  return field.empty() ? "auto" : Join(field, ",");
}
std::string TextOf(const Matrix& /*array*/) { return "array"; }

template <class T>
std::string TextOf(const T& field) {
  if constexpr (std::is_enum_v<T>) {
    return NamesOf(field)[field];
  } else if constexpr (std::is_floating_point_v<T>) {
    return NumberText(field);
  } else {
    return Format("{}", field);
  }
}

template <class T>
std::string TextOf(const std::optional<T>& field) {
  return field ? TextOf(*field) : "auto";
}

template <class... T>
std::string TextOf(const std::variant<T...>& field) {
  return std::visit([](const auto& value) { return TextOf(value); }, field);
}

std::string TextOf(const std::map<std::string, double>& field) {
  std::string text;
  for (const auto& [label, number] : field)
    text += Format("{}{}={}", text.empty() ? "" : ",", label, number);
  return text.empty() ? "none" : text;
}

std::string TextOf(const ClassWeights& field) {
  return field.balanced ? "balanced" : TextOf(field.by_label);
}

std::string TextOf(const Trends& field) {
  return field.in_order.empty() ? TextOf(field.by_name) : Join(field.in_order, ",");
}

void Require(bool holds, std::string_view rule) {
  if (!holds) Fail<InvalidOption>("{}", rule);
}

bool Positive(double value) { return value > 0 && std::isfinite(value); }
bool NonNegative(double value) { return value == 0 || Positive(value); }

void CheckRuleOptions(const FitOptions& options) {
  constexpr Index kMostRules = 200;
  Require(options.max_conditions.value_or(1) >= 1, "max_conditions must be at least 1");
  const auto is_trend = [](double trend) { return trend == 0 || std::abs(trend) == 1; };
  Require(std::ranges::all_of(options.monotonic.in_order, is_trend) &&
              std::ranges::all_of(std::views::values(options.monotonic.by_name), is_trend),
          "monotonic_cst must be 1, -1 or 0 for each column");
  if (!options.InducesRules()) return;
  const char* const asked = options.max_conditions ? "max_conditions" : "monotonic_cst";
  const std::pair<const char*, bool> conflicts[] = {
      {options.TextbookOption(), options.TextbookOption() != nullptr},
      {"basis", options.basis != Basis::kGaussian},
      {"recipes", !options.recipes.empty()},
      {"warp", options.warp == true}};
  for (const auto& [name, conflicting] : conflicts) {
    if (conflicting)
      Fail<InvalidOption>("{} cannot be kept with this {}; leave {} at its default", asked, name,
                          name);
  }
  if (options.max_conditions && options.unit_count > kMostRules)
    Fail<InvalidOption>("max_conditions fits at most {} rules; lower n_units", kMostRules);
}

}  // namespace

bool FitOptions::IsDefaultMethod() const {
  return Places(Placement::kGrow) && Sizes(WidthRule::kAuto) && refine != false &&
         CanNormalize(basis) && !normalize && !consequent && fit_intercept;
}

const char* FitOptions::TextbookOption() const {
  const std::pair<const char*, bool> given[] = {{"centers", !Places(Placement::kGrow)},
                                                {"widths", !Sizes(WidthRule::kAuto)},
                                                {"normalize", normalize == true},
                                                {"consequent", consequent == Consequent::kLinear},
                                                {"refine", refine == false},
                                                {"alpha", alpha.has_value()},
                                                {"solver", solver != Solver::kAuto},
                                                {"fit_intercept", !fit_intercept},
                                                {"target_error", target_error.has_value()}};
  const auto* const found = std::ranges::find(given, true, &std::pair<const char*, bool>::second);
  return found == std::end(given) ? nullptr : found->first;
}

bool FitOptions::TriesSpikes() const {
  constexpr Index kFewestUnits = 1024;  // Fewer spikes hold little of the gain.
  if (!IsDefaultMethod() || InducesRules() || alpha || solver != Solver::kAuto) return false;
  if (!recipes.empty()) return std::ranges::contains(recipes, kSpikesRecipe);
  return warp != false && basis == Basis::kGaussian && !target_error && forgetting == 1 &&
         unit_count.value_or(kFewestUnits) >= kFewestUnits;
}

bool FitOptions::InducesRules() const {
  const auto constrains = [](double trend) { return trend != 0; };
  return max_conditions || std::ranges::any_of(monotonic.in_order, constrains) ||
         std::ranges::any_of(std::views::values(monotonic.by_name), constrains);
}

std::vector<OptionInfo> DescribeOptions(FitOptions options) {
  std::vector<OptionInfo> described;
  VisitOptions(options,
               [&](const char* name, const char* flag, const auto& field, std::string help) {
                 described.push_back({name, flag, std::move(help), TextOf(field)});
               });
  return described;
}

void SetOption(FitOptions& options, std::string_view name, std::string_view value) {
  bool known = false;
  VisitOptions(options,
               [&](const char* candidate, const char* /*flag*/, auto& field, const auto& /*help*/) {
                 if (candidate != name) return;
                 Parse(name, value, field);
                 known = true;
               });
  if (!known) Fail<InvalidOption>("unknown option {}", Quoted(name));
}

void CheckOptions(const FitOptions& options) {
  Require(options.unit_count.value_or(1) >= 1, "n_units must be at least 1");
  CheckRuleOptions(options);
  Require(options.neighbors >= 1, "n_neighbors must be at least 1");
  Require(Positive(options.overlap), "overlap must be a positive number");
  Require(NonNegative(options.alpha.value_or(0)), "alpha must be zero or a positive number");
  Require(NonNegative(options.target_error.value_or(0)),
          "target_error must be zero or a positive number");
  Require(NonNegative(options.noise.value_or(0)),
          "noise must be 'auto', zero or a positive number");
  Require(options.recipes.size() < 2 || !std::ranges::contains(options.recipes, kProcessRecipe),
          "the recipe 'process' is tried alone; leave the others out");
  Require(options.forgetting > 0 && options.forgetting <= 1,
          "forgetting must be above 0 and at most 1");
  Require(options.loss != LossKind::kCrossEntropy,
          "loss is for a regression; a classifier needs none");
  Require(options.quantile > 0 && options.quantile < 1,
          "quantile must lie between 0 and 1, such as 0.9");
  Require(options.quantile == 0.5 || options.loss == LossKind::kQuantile,
          "quantile needs loss='quantile'");
  for (const auto& [name, period] : options.periodic)
    Require(Positive(period), "a period must be a positive number");
  Require(options.max_time.value_or(1) > 0, "max_time must be a positive number of seconds");
  Require(options.normalize != true || CanNormalize(options.basis),
          "normalize needs a positive, decaying basis: gaussian, a matern or an inverse one");
  for (const auto& [label, weight] : options.class_weights.by_label)
    Require(NonNegative(weight), "class_weight must not be negative or infinite");
  if (const auto* width = std::get_if<double>(&options.widths))
    Require(Positive(*width), "widths must be positive");
  if (const auto* widths = std::get_if<Matrix>(&options.widths)) {
    Require(!widths->empty() &&
                std::ranges::all_of(widths->flat(), [](double width) { return width > 0; }),
            "widths must be positive");
  }
  if (const auto* centers = std::get_if<Matrix>(&options.centers)) {
    Require(!centers->empty() && AllFinite(*centers),
            "centers must hold at least one row, of finite numbers");
    Require(centers->rows() <= options.unit_count.value_or(centers->rows()),
            "centers has more rows than n_units allows");
  }
}

}  // namespace rbfnet
