// Small pieces of HTML and SVG.
#pragma once

#include <string>

#include "network/rounding.h"

namespace rbfnet::report {

/// The user's text, such that it can only ever be text, in an element or an attribute.
std::string Escaped(std::string_view text);

/// With three or four digits, and an exponent only where it saves many zeros.
std::string Short(double value);

/// A bar that fills this share of its cell.
std::string Bar(double share);

/// A plot whose axes fit whatever is drawn on it. Every text that it takes is plain.
class Chart {
 public:
  enum class Mark { kLine, kDots, kCloud, kGuide };

  void Add(Mark mark, Vector x, Vector y, std::string name = {});

  /// Labels the x axis with the levels or the dates of a column, if it has them.
  void ReadXAs(const ColumnEncoding& column) { column_ = &column; }

  /// Makes the y axis take in these values too.
  void ReachY(std::span<const double> values) { reached_ = {std::from_range, values}; }

  std::string Figure(std::string_view title, std::string_view x_name,
                     std::string_view y_name) const;

  /// A small curve from zero to one, on which page.js marks the value of column `position`.
  static std::string Membership(const ColumnEncoding& column, Index position, const Vector& x,
                                const Vector& y);

 private:
  struct Series {
    Mark mark;
    Vector x;
    Vector y;
    std::string name;
  };

  std::vector<Series> series_;
  Vector reached_;
  const ColumnEncoding* column_ = nullptr;
};

}  // namespace rbfnet::report
