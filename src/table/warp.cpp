#include "rbfnet/table/warp.h"

#include "core/numeric.h"

namespace rbfnet {
namespace {

// The stretch between two of the `from` that holds x, or else the first or the last.
Index StretchOf(const Vector& from, double x) {
  return std::upper_bound(from.begin() + 1, from.end() - 1, x) - from.begin() - 1;
}

double Along(const Vector& from, const Vector& to, double x) {
  const Index n = StretchOf(from, x);
  return to[n] + (to[n + 1] - to[n]) * ((x - from[n]) / (from[n + 1] - from[n]));
}

}  // namespace

bool Warp::sound() const {
  const auto increase = [](const Vector& numbers) {
    return AllFinite(AsRow(numbers)) &&
           std::ranges::adjacent_find(numbers, std::greater_equal<>()) == numbers.end();
  };
  return knots.size() != 1 && increase(knots) && increase(values) &&
         (bends() ? knots.size() == values.size() : knots == values);
}

double Warp::operator()(double x) const {
  if (knots.empty()) return x;
  x = std::clamp(x, knots.front(), knots.back());
  return bends() ? Along(knots, values, x) : x;
}

double Warp::Slope(double x) const {
  if (knots.empty()) return 1;
  if (x < knots.front() || x > knots.back()) return 0;
  const Index n = StretchOf(knots, x);
  return (values[n + 1] - values[n]) / (knots[n + 1] - knots[n]);
}

double Warp::Inverse(double value) const { return bends() ? Along(values, knots, value) : value; }

double Warp::InverseWidth(double center, double width) const {
  if (!bends() || std::isinf(width)) return width;
  return (Inverse(center + width) - Inverse(center - width)) / 2;
}

}  // namespace rbfnet
