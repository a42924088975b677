#include "rbfnet/table/input_map.h"

#include <cmath>
#include <numbers>

#include "core/fail.h"
#include "core/numeric.h"
#include "table/interpret.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr double kWaveScale = 1 / std::numbers::sqrt2;  // Their deviation.

// The remainder is exact, so values a whole number of periods apart give the same bits.
double AngleOf(double value, double period) {
  const double phase = std::fmod(value, period);
  return 2 * std::numbers::pi * (phase < 0 ? phase + period : phase) / period;
}

void EncodeColumn(const ColumnEncoding& column, MatrixView cells, MutableView inputs) {
  Index next = 0;
  const auto write = [&](const auto& input_of) {
    for (Index i = 0; i < cells.rows(); ++i) inputs(i, next) = input_of(cells(i, 0));
    ++next;
  };
  const auto filled = [fill = column.fill](double value) {
    return std::isnan(value) ? fill : value;
  };
  const auto scaled = [shift = column.shift, scale = column.scale](double x) {
    return (x - shift) / scale;
  };
  if (column.has_value() && column.warp.knots.empty()) {
    write([&](double value) { return scaled(filled(value)); });
  } else if (column.has_value()) {
    write([&](double value) { return scaled(column.warp(filled(value))); });
  }
  for (Index level = 0; level < column.indicators(); ++level)
    write([&](double value) { return value == level ? 1 : 0; });
  if (column.flags_empty) write([](double value) { return std::isnan(value) ? 1 : 0; });
  for (const double period : column.periods) {
    write([&](double value) { return std::cos(AngleOf(filled(value), period)) / kWaveScale; });
    write([&](double value) { return std::sin(AngleOf(filled(value), period)) / kWaveScale; });
  }
  if (column.coded)
    write([&](double value) {
      return (std::isnan(value) ? std::ssize(column.levels) : value) / kCodeScale;
    });
}

}  // namespace

InputMap::InputMap(std::vector<ColumnEncoding> columns, bool named, Matrix mixes)
    : columns_(std::move(columns)), named_(named), mixes_(std::move(mixes)) {
  using enum Input::Role;
  for (Index k = 0; k < std::ssize(columns_); ++k) {
    const ColumnEncoding& column = columns_[k];
    if (column.has_value()) inputs_.push_back({kValue, k});
    for (Index level = 0; level < column.indicators(); ++level)
      inputs_.push_back({kLevel, k, level});
    if (column.flags_empty) inputs_.push_back({kEmptyFlag, k});
    for (Index n = 0; n < std::ssize(column.periods); ++n)
      inputs_.append_range(std::array{Input{kCosine, k, n}, Input{kSine, k, n}});
    if (column.coded) inputs_.push_back({kCode, k});
  }
  for (const Input& input : inputs_) {
    shifts_.push_back(input.role == kValue ? columns_[input.column].shift : 0);
    scales_.push_back(input.role == kValue  ? columns_[input.column].scale
                      : input.role == kCode ? kCodeScale
                      : input.is_wave()     ? kWaveScale
                                            : 1);
  }
  if (mixes_.rows() > 0 && (mixes_.cols() != width() || !AllFinite(mixes_)))
    Fail("the mixes do not fit the inputs");
  for (Index m = 0; m < mixes_.rows(); ++m) {
    double shift = 0;
    for (Index k = 0; k < mixes_.cols(); ++k) shift += mixes_(m, k) * shifts_[k] / scales_[k];
    inputs_.push_back({kMix, std::ssize(columns_), m});
    shifts_.push_back(shift);
    scales_.push_back(1);
  }
}

const Warp& InputMap::WarpOf(Index input) const {
  static const Warp none;
  return inputs_[input].role == Input::Role::kValue ? columns_[inputs_[input].column].warp : none;
}

std::vector<std::string> InputMap::InputNames() const {
  std::vector<std::string> names;
  for (const ColumnEncoding& column : columns_) {
    if (column.has_value()) names.push_back(column.name);
    for (const std::string& level : std::span(column.levels).first(column.indicators()))
      names.push_back(column.name + "=" + level);
    if (column.flags_empty) names.push_back(column.name + " is empty");
    for (const double period : column.periods) {
      for (const char* wave : {"cos", "sin"})
        names.push_back(Format("{}(2 pi {} / {})", wave, column.name, NumberText(period)));
    }
    if (column.coded) names.push_back(column.name);
  }
  for (Index m = 0; m < mixes_.rows(); ++m) names.push_back(Format("mix {}", m + 1));
  return names;
}

double InputMap::Slope(Index input, double raw) const {
  const auto [role, position, level] = inputs_[input];
  const ColumnEncoding& column = columns_[position];
  if (std::isnan(raw)) raw = column.fill;
  if (!inputs_[input].is_wave()) return WarpOf(input).Slope(raw) / scales_[input];
  const double angle = AngleOf(raw, column.periods[level]);
  return 2 * std::numbers::pi / (column.periods[level] * kWaveScale) *
         (role == Input::Role::kSine ? std::cos(angle) : -std::sin(angle));
}

std::vector<Index> InputMap::DerivativeSlots() const {
  std::vector<Index> slots;
  Index count = 0;
  for (Index k = 0; k < own_width(); ++k) {
    const Input& input = inputs_[k];
    if (!input.is_wave()) {
      slots.push_back(count++);
    } else if (columns_[input.column].has_value()) {
      slots.push_back(slots[FirstInput(input.column)]);
    } else {
      slots.push_back(input.role == Input::Role::kCosine ? count++ : count - 1);
    }
  }
  return slots;
}

void InputMap::Encode(MatrixView raw, MutableView inputs) const {
  constexpr Index kRows = 32;  // Their cells stay in the cache from one column to the next.
  for (Index top = 0; top < raw.rows(); top += kRows) {
    const Index rows = std::min(kRows, raw.rows() - top);
    for (Index k = 0, first = 0; const ColumnEncoding& column : columns_) {
      EncodeColumn(column, raw.Rows(top, rows).Cols(k++, 1),
                   inputs.Rows(top, rows).Cols(first, column.width()));
      first += column.width();
    }
  }
  Remix(inputs);
}

void InputMap::Remix(MutableView inputs) const {
  for (Index i = 0; i < inputs.rows(); ++i) {
    for (Index m = 0; m < mixes_.rows(); ++m)
      inputs(i, own_width() + m) = Dot(mixes_.Row(m), inputs.Row(i));
  }
}

void InputMap::Unmix(std::span<double> derivatives) const {
  for (Index m = 0; m < mixes_.rows(); ++m)
    AddScaled(derivatives[own_width() + m], mixes_.Row(m), derivatives);
}

Matrix InputMap::Encode(MatrixView raw) const {
  Matrix inputs(raw.rows(), width());
  Encode(raw, inputs);
  return inputs;
}

Matrix GatherRows(const Table& table, std::span<const Index> rows) {
  Matrix raw(std::ssize(rows), std::ssize(table.columns));
  // A few columns at a time suit the cache, whether the source lies by row or by column.
  constexpr Index kColumns = 32;
  for (Index first = 0; first < raw.cols(); first += kColumns) {
    const Index end = std::min(first + kColumns, raw.cols());
    for (Index i = 0; i < raw.rows(); ++i) {
      for (Index k = first; k < end; ++k) {
        raw(i, k) = table.columns[k][rows[i]];
        if (std::isinf(raw(i, k))) FailInfinite(table.Where(rows[i], table.columns[k]));
      }
    }
  }
  return raw;
}

Matrix GatherRows(const Table& table) { return GatherRows(table, Iota(table.rows)); }

}  // namespace rbfnet
