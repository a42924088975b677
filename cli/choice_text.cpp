#include "cli/choice_text.h"

#include <numbers>
#include <ranges>

#include "basis/facts.h"
#include "core/numeric.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

// How far a step along each axis reaches under the map; on a plane, also along its longest
// direction.
std::string AnisotropyText(const Matrix& map) {
  const Matrix columns = Transposed(map);
  const auto gram = [&](Index a, Index b) { return Dot(columns.Row(a), columns.Row(b)); };
  if (map.rows() == 2) {
    const double mean = (gram(0, 0) + gram(1, 1)) / 2;
    const double swing = std::hypot((gram(0, 0) - gram(1, 1)) / 2, gram(0, 1));
    const double ratio = (mean + swing) / std::abs(map(0, 0) * map(1, 1) - map(0, 1) * map(1, 0));
    const double sharpest = std::atan2(2 * gram(0, 1), gram(0, 0) - gram(1, 1)) / 2;
    return ratio < 1.005
               ? ""
               : Format("; {:.3g} times as long toward azimuth {:.0f}", ratio,
                        std::fmod(std::round(180 - sharpest * 180 / std::numbers::pi), 180));
  }
  std::vector<std::string> lengths(map.rows());
  for (Index k = 0; k < map.rows(); ++k)
    lengths[k] = Format("{:.3g}", std::sqrt(gram(0, 0) / gram(k, k)));
  return std::ranges::count(lengths, "1") == map.rows()
             ? ""
             : "; lengths along the axes as " + Join(lengths, " : ");
}

}  // namespace

std::string ChoiceText(const Points& points, const Interpolant& surface, Index column) {
  constexpr std::size_t kMostListed = 10;
  const auto& [options, columns, outliers, errors] = surface.choice(column);
  std::string text = Format("{}: {} points; kernel {}", Printable(points.value_names[column]),
                            points.table.rows, kBasisNames[options.kernel]);
  if (ScalingPower(options.kernel) == 0)
    text += Format(", range {:.3g}", 1 / options.epsilon.value_or(1));
  text += Format("; smoothing {:.3g}{}; residual {:.1g} of the range", options.smoothing[0],
                 AnisotropyText(options.anisotropy), surface.residual());
  if (errors) text += Format("\ncross-validated error (RMSE): {:.3g}", errors->first);
  if (errors && errors->first != errors->second)
    text += Format(" beside other points, and {:.3g} across the gaps", errors->second);
  if (outliers.empty()) return text;
  text += Format("\n{} set aside as bad:", outliers.size());
  for (const Index row : outliers | std::views::take(kMostListed)) {
    text += Format(" {} {} ({});", points.table.lines ? "line" : "row",
                   points.table.NumberOf(row % points.table.rows), points.values(row, column));
  }
  return text + " --residuals marks them all";
}

}  // namespace rbfnet::cli
