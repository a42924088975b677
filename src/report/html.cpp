#include "report/html.h"

#include <ranges>

#include "core/numeric.h"
#include "network/rounding.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet::report {
namespace {

// From values to pixels.
struct Axis {
  double from;
  double to;
  double low = kInfinity;
  double high = -kInfinity;

  void Include(std::span<const double> values) {
    for (const double value : values)
      std::tie(low, high) = std::pair(std::fmin(low, value), std::fmax(high, value));
  }

  void Pad(double share) {
    const double margin = high > low ? share * (high - low) : std::max(std::abs(low) / 10, 0.5);
    low -= margin;
    high += margin;
  }

  double operator()(double value) const {
    return std::lerp(from, to, (value - low) / (high - low));
  }

  // At multiples of one, two or five times a power of ten.
  Vector Ticks(double most) const {
    const double least = (high - low) / most;
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double step = power * (least <= power       ? 1
                                 : least <= 2 * power ? 2
                                 : least <= 5 * power ? 5
                                                      : 10);
    Vector ticks;
    for (Index n = 0; n <= most && (std::ceil(low / step) + n) * step <= high; ++n)
      ticks.push_back(RoundedTo((std::ceil(low / step) + n) * step, power));
    return ticks;
  }
};

std::string Points(const Axis& across, const Axis& up, const Vector& x, const Vector& y) {
  std::string points;
  for (const auto [a, b] : std::views::zip(x, y))
    points += Format("{:.1f},{:.1f} ", across(a), up(b));
  return points;
}

std::string Label(double x, double y, std::string_view anchor, std::string_view text) {
  return Format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                Escaped(text));
}

std::string DateText(double days, double span) {
  return TimeText(span > 3 ? std::round(days) : std::round(1440 * days) / 1440);
}

std::string LabelsAcross(const Axis& across, double y, const ColumnEncoding* column) {
  std::string svg;
  if (column != nullptr && !column->numeric()) {
    for (Index n = 0; n < across.high && n < std::ssize(column->levels); ++n)
      svg += Format(R"svg(<g transform="translate({:.1f} {}) rotate(-22)">{}</g>)svg",
                    across(n) + 8, y - 4, Label(0, 0, "end", column->levels[n]));
    return svg;
  }
  const bool dates = column != nullptr && column->kind == ColumnKind::kTime;
  for (const double tick : across.Ticks(dates ? 3 : 6))
    svg += Label(across(tick), y, "middle",
                 dates ? DateText(tick, across.high - across.low) : NumberText(tick));
  return svg;
}

}  // namespace

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text))
    escaped += std::string_view("<>&\"'").contains(c) ? Format("&#{:d};", c) : std::string(1, c);
  return escaped;
}

std::string Short(double value) { return NumberText(RoundedTo(value, std::abs(value) / 300)); }

std::string Bar(double share) {
  return Format(R"(<span class="bar"><span style="width:{:.1f}%"></span></span>)",
                100 * std::fmin(std::fmax(share, 0), 1));
}

void Chart::Add(Mark mark, Vector x, Vector y, std::string name) {
  series_.push_back({mark, std::move(x), std::move(y), std::move(name)});
}

std::string Chart::Figure(std::string_view title, std::string_view x_name,
                          std::string_view y_name) const {
  Axis across{62, 330};
  Axis up{170, 8};
  up.Include(reached_);
  for (const Series& series : series_) {
    across.Include(series.x);
    up.Include(series.y);
  }
  const bool levels = column_ != nullptr && !column_->numeric();
  across.Pad(levels ? 0.5 / std::max(across.high, 1.0) : 0.03);
  up.Pad(0.06);

  std::string svg;
  for (const double tick : up.Ticks(5))
    svg += Format(R"(<path class="grid" d="M62 {:.1f}H330"/>)", up(tick)) +
           Label(57, up(tick) + 4, "end", NumberText(tick));
  svg += LabelsAcross(across, 186, column_) + (levels ? "" : Label(196, 206, "middle", x_name));
  svg += Format(R"svg(<g transform="translate(11 90) rotate(-90)">{}</g>)svg",
                Label(0, 0, "middle", y_name));
  std::string legend;
  Index color = 0;
  for (const auto& [mark, x, y, name] : series_) {
    const std::string style = mark == Mark::kGuide ? "guide" : Format("c{}", color++);
    if (mark == Mark::kLine || mark == Mark::kGuide) {
      svg += Format(R"(<polyline class="{}" points="{}"/>)", style, Points(across, up, x, y));
    } else {
      std::string dots;  // A line of no length with round ends.
      for (const auto [a, b] : std::views::zip(x, y))
        dots += Format("M{:.1f} {:.1f}h0", across(a), up(b));
      svg += Format(R"(<path class="{} {}" d="{}"/>)", style,
                    mark == Mark::kDots ? "dots" : "cloud", dots);
    }
    if (!name.empty()) legend += Format(R"(<span class="key {}">{}</span> )", style, Escaped(name));
  }
  return Format(
      R"(<figure><figcaption>{}</figcaption><svg viewBox="0 0 340 212" role="img">{}</svg>{}</figure>)",
      Escaped(title), svg, legend);
}

std::string Chart::Membership(const ColumnEncoding& column, Index position, const Vector& x,
                              const Vector& y) {
  const Axis across{2, 128, x.front(), x.back()};
  const Axis up{44, 16, 0, 1};
  const auto end = [&](double value) {
    return column.kind == ColumnKind::kTime ? DateText(value, 4) : Short(value);
  };
  return Format(
      R"(<svg class="membership" viewBox="0 0 130 58" role="img" data-column="{}" data-low="{}" data-high="{}">)"
      R"(<polygon points="2,44 {}128,44"/><path class="marker" d="M0 14V46"/>{}{}{}</svg>)",
      position, x.front(), x.back(), Points(across, up, x, y), Label(2, 10, "start", column.name),
      Label(2, 56, "start", end(x.front())), Label(128, 56, "end", end(x.back())));
}

}  // namespace rbfnet::report
