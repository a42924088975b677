#include "rbfnet/network/clause.h"

#include <numbers>

#include "core/numeric.h"

namespace rbfnet {
namespace {

using enum Clause::Kind;
using Role = InputMap::Input::Role;

// A logit this large gives a degree that rounds to one.
constexpr double kCrisp = 40;

double RadiansPerUnit(const Clause& clause) { return 2 * std::numbers::pi / clause.period; }
double Signed(bool positive, double size) { return positive ? size : -size; }

Gate TiltedGate(const InputMap& map, const Clause& clause) {
  const auto [center, slope] = clause.cut();
  Gate gate{0, Vector(map.own_width()), -slope * center};
  std::vector<Clause::Tilt> terms = clause.tilts;
  terms.push_back({clause.column, 1});
  for (const auto& [column, factor] : terms) {
    gate.slopes[map.FirstInput(column)] = slope * factor * map.columns()[column].scale;
    gate.offset += slope * factor * map.columns()[column].shift;
  }
  return gate;
}

// It is told in the units of the column that moves it most.
Clause TiltedClause(const InputMap& map, const Gate& gate) {
  const Index main =
      std::ranges::max_element(gate.slopes, {}, [](double slope) { return std::abs(slope); }) -
      gate.slopes.begin();
  const double slope = gate.slopes[main] / map.scales()[main];
  Clause clause{map.inputs()[main].column, slope > 0 ? kAbove : kBelow};
  double center = -gate.offset / slope;
  for (Index k = 0; k < std::ssize(gate.slopes); ++k) {
    const double factor = gate.slopes[k] / map.scales()[k] / slope;
    center += factor * map.shifts()[k];
    if (k != main && factor != 0) clause.tilts.push_back({map.inputs()[k].column, factor});
  }
  clause.SetCut({center, slope});
  return clause;
}

}  // namespace

double Gate::operator()(std::span<const double> inputs) const {
  return 1 / (1 + std::exp(-Logit(inputs)));
}

Clause::Cut Clause::cut() const {
  if (kind != kNear) return {threshold, Signed(kind == kAbove, 2 / width)};
  const double angle = RadiansPerUnit(*this) * threshold;
  return {std::cos(angle), 2 / (RadiansPerUnit(*this) * width * std::sin(angle))};
}

void Clause::SetCut(Cut cut) {
  threshold = cut.center;
  width = 2 / std::abs(cut.slope);
  if (kind != kNear) return;
  constexpr double kWidestCosine = 0.995;  // At one, the arc and its width would vanish.
  const double angle = std::acos(std::clamp(cut.center, -kWidestCosine, kWidestCosine));
  threshold = angle / RadiansPerUnit(*this);
  width /= RadiansPerUnit(*this) * std::sin(angle);
}

Gate GateOf(const InputMap& map, const Clause& clause) {
  if (!clause.tilts.empty()) return TiltedGate(map, clause);
  const ColumnEncoding& column = map.columns()[clause.column];
  const auto [center, slope] = clause.cut();
  Gate gate{map.FirstInput(clause.column), Vector(column.width()),
            clause.soft() ? -slope * center : Signed(clause.kind == kNoneOf, kCrisp)};
  double* flag = nullptr;
  for (Index n = 0; n < column.width(); ++n) {
    const InputMap::Input& input = map.inputs()[gate.first + n];
    const double scale = map.scales()[gate.first + n];
    if (input.role == Role::kEmptyFlag) {
      flag = &gate.slopes[n];
    } else if (input.role == Role::kLevel && std::ranges::contains(clause.levels, input.level)) {
      gate.slopes[n] = -2 * gate.offset;
    } else if (input.role == Role::kValue && clause.soft() && clause.kind != kNear) {
      gate.slopes[n] = slope * scale;
      gate.offset = slope * (column.shift - center);
    } else if (input.is_wave() && column.periods[input.level] == clause.period) {
      const double angle = RadiansPerUnit(clause) * clause.phase;
      gate.slopes[n] =
          slope * scale * (input.role == Role::kSine ? std::sin(angle) : std::cos(angle));
    }
  }
  if (flag != nullptr) {
    // The flag outweighs whatever the value that stands in for the gap would say.
    const double other =
        std::abs(gate.offset) + (clause.kind == kNear ? slope
                                 : clause.soft() ? std::abs(slope * (column.fill - column.shift))
                                                 : 0);
    *flag = Signed(clause.if_empty, kCrisp + 2 * other);
  }
  return gate;
}

Clause ClauseOf(const InputMap& map, const Gate& gate) {
  if (IsTilted(map, gate)) return TiltedClause(map, gate);
  Clause clause{map.inputs()[gate.first].column, gate.offset > 0 ? kNoneOf : kOneOf};
  const ColumnEncoding& column = map.columns()[clause.column];
  clause.if_empty = !column.numeric() && clause.kind == kNoneOf;
  double cosine = 0;
  double sine = 0;
  for (Index n = 0; n < std::ssize(gate.slopes); ++n) {
    const InputMap::Input& input = map.inputs()[gate.first + n];
    const double slope = gate.slopes[n] / map.scales()[gate.first + n];
    if (slope == 0) continue;
    if (input.role == Role::kEmptyFlag) {
      clause.if_empty = slope > 0;
    } else if (input.role == Role::kLevel) {
      clause.levels.push_back(input.level);
    } else if (input.role == Role::kValue) {
      clause.kind = slope > 0 ? kAbove : kBelow;
      clause.SetCut({column.shift - gate.offset / slope, slope});
    } else if (input.is_wave()) {
      clause.period = column.periods[input.level];
      (input.role == Role::kSine ? sine : cosine) = slope;
    }
  }
  if (clause.period > 0) {
    clause.kind = kNear;
    const double angle = std::atan2(sine, cosine);
    clause.phase = (angle < -1e-9 ? angle + 2 * std::numbers::pi : angle) / RadiansPerUnit(clause);
    const double slope = std::hypot(cosine, sine);
    clause.SetCut({-gate.offset / slope, slope});
  }
  return clause;
}

}  // namespace rbfnet
