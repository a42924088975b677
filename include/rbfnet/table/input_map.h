// From a table's columns to the inputs of a network.
//
// Between the two lie "raw rows": one number for each training column, in
// order. A category is its position among the levels, or -1 if it is not one of
// them; an empty cell is NaN.
#pragma once

#include <map>
#include <set>

#include "rbfnet/core/context.h"
#include "rbfnet/table/table.h"
#include "rbfnet/table/warp.h"

namespace rbfnet {

/// Without a code, a column's rarer levels share the absence of any indicator.
inline constexpr Index kMaxIndicators = 100;

/// With one, only this many have an indicator as well.
inline constexpr Index kIndicatorsBesideCode = 16;

/// A code is a level's position over this: too small for any distance or slope to notice, so that
/// only a test for equality, such as a spike's, tells two apart.
inline constexpr double kCodeScale = 0x1p32;

/// A number becomes (warp(value) - shift) / scale; a category, an indicator for each level. If
/// training had empty cells, one more indicator flags them. Then come a cosine and a sine for each
/// period, or a code.
struct ColumnEncoding {
  std::string name;
  ColumnKind kind = ColumnKind::kNumber;  ///< Never kText.
  std::vector<std::string> levels = {};
  bool flags_empty = false;
  double fill = 0;  ///< Stands in for an empty number: the training mean.
  double shift = 0;
  double scale = 1;
  double low = 0;  ///< The range in training.
  double high = 0;
  TextFormat format = {};  ///< Of the text that training read as numbers or times.
  Warp warp = {};
  bool coded = false;  ///< If so, the commonest levels come first.
  Vector periods = {};
  bool wraps = false;  ///< Whether the number counts only by its phase.

  bool numeric() const { return kind == ColumnKind::kNumber || kind == ColumnKind::kTime; }
  bool has_value() const { return numeric() && !wraps; }
  Index indicators() const {
    return coded ? std::min(kIndicatorsBesideCode, std::ssize(levels)) : std::ssize(levels);
  }
  Index width() const {
    return (has_value() ? 1 : 0) + indicators() + 2 * std::ssize(periods) + (flags_empty ? 1 : 0) +
           (coded ? 1 : 0);
  }
};

/// The categories that an encoder did not know, over any number of tables.
struct UnseenLevels {
  struct Found {
    Index rows = 0;
    std::set<std::string> levels;
  };

  Index rows = 0;
  std::map<std::string, Found> by_column;

  void Report(const Context& context) const;
};

class InputMap {
 public:
  /// What one input of the network stands for.
  struct Input {
    enum class Role { kValue, kLevel, kEmptyFlag, kCode, kCosine, kSine, kMix };
    Role role = Role::kValue;
    Index column = 0;  ///< For a mix, one past the last.
    Index level = 0;   ///< Or which of the periods, or of the mixes.

    bool is_wave() const { return role == Role::kCosine || role == Role::kSine; }
  };

  /// Each row of `mixes` weighs the columns' inputs, and their sum is one more input after them.
  InputMap(std::vector<ColumnEncoding> columns, bool named, Matrix mixes = {});

  const std::vector<ColumnEncoding>& columns() const { return columns_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  const Matrix& mixes() const { return mixes_; }
  Index own_width() const { return width() - mixes_.rows(); }  ///< Without the mixes.
  bool named() const { return named_; }
  Index width() const { return std::ssize(inputs_); }

  /// The position of a column's first input. The rest follow it.
  Index FirstInput(Index column) const {
    return std::ranges::lower_bound(inputs_, column, {}, &Input::column) - inputs_.begin();
  }

  /// For each input: its warped value in the user's units = shift + scale * input.
  const Vector& shifts() const { return shifts_; }
  const Vector& scales() const { return scales_; }
  const Warp& WarpOf(Index input) const;  ///< Without knots, for all but a value.
  std::vector<std::string> InputNames() const;

  /// The training columns of `table`, by name, as the cells of raw rows. Notes
  /// categories that the encoder does not know.
  /// @throws InvalidData for a missing column or a bad cell.
  [[nodiscard]] Table Align(const Context& context, const Table& table) const;

  /// The same, but it counts them in `unseen`.
  [[nodiscard]] Table Align(const Table& table, UnseenLevels& unseen) const;

  /// Works the mixes out again from the other inputs.
  void Remix(MutableView inputs) const;

  /// Adds derivatives by the mixes to those by the inputs that they mix.
  void Unmix(std::span<double> derivatives) const;

  /// The derivative of an input by its column's `raw` value; for an indicator or a code, by itself.
  double Slope(Index input, double raw) const;

  /// For each input but the mixes, which derivative of the model it adds to. The waves of a column
  /// share its own.
  std::vector<Index> DerivativeSlots() const;

  void Encode(MatrixView raw, MutableView inputs) const;
  [[nodiscard]] Matrix Encode(MatrixView raw) const;

 private:
  std::vector<ColumnEncoding> columns_;
  bool named_;
  Matrix mixes_;
  std::vector<Input> inputs_;
  Vector shifts_;
  Vector scales_;
};

/// Copies rows of a table, such as an aligned one, into a matrix.
/// @throws InvalidData at an infinite cell.
[[nodiscard]] Matrix GatherRows(const Table& table, std::span<const Index> rows);
[[nodiscard]] Matrix GatherRows(const Table& table);

}  // namespace rbfnet
