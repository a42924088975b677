#include "interpolation/globe.h"

#include <numbers>

#include "core/fail.h"
#include "core/numeric.h"

namespace rbfnet {
namespace {

constexpr double kEarthRadius = 6371;
constexpr double kDegree = std::numbers::pi / 180;

// East, north and up. All the spellings of one place, such as -180 and 180 or any longitude at a
// pole, give the very same up.
std::array<std::array<double, 3>, 3> FrameAt(double longitude, double latitude) {
  if (!(std::abs(latitude) <= 90)) {
    Fail("{} is not a latitude; give the longitude first, and keep any bounds within the poles",
         latitude);
  }
  const double turned = std::round(1e10 * std::remainder(longitude, 360)) / 1e10;
  const double angle = kDegree * (turned == -180 ? 180 : turned);
  const double x = std::cos(angle);
  const double y = std::sin(angle);
  const double ring = std::abs(latitude) == 90 ? 0 : std::cos(kDegree * latitude);
  const double z = std::sin(kDegree * latitude);
  return {{{-y, x, 0}, {-z * x, -z * y, ring}, {ring * x, ring * y, z}}};
}

}  // namespace

Globe::Globe(MatrixView sites) {
  constexpr double kWidestFlat = 15 * kDegree;
  if (sites.cols() < 2) Fail<InvalidOption>("lonlat needs two coordinates: longitude and latitude");
  Matrix ups;
  Direction sum = {};
  for (Index i = 0; i < sites.rows(); ++i) {
    ups.Append(AsRow(FrameAt(sites(i, 0), sites(i, 1))[2]));
    AddScaled(1, ups.Row(i), sum);
  }
  // Rounded, so that the order of the sites cannot move it.
  const auto degrees = [](double y, double x) {
    return std::round(1e3 * std::atan2(y, x) / kDegree) / 1e3;
  };
  frame_ = FrameAt(degrees(sum[1], sum[0]), degrees(sum[2], std::hypot(sum[0], sum[1])));
  flat_ = std::ranges::all_of(Iota(ups.rows()), [&](Index i) {
    return Dot(ups.Row(i), frame_[2]) > std::cos(kWidestFlat);
  });
}

Matrix Globe::Positions(MatrixView points) const {
  const Index more = points.cols() - 2;
  Matrix positions(points.rows(), axes() + more);
  Copy(points.Cols(2, more), positions.Cols(axes(), more));
  for (Index i = 0; i < points.rows(); ++i) {
    const Direction up = FrameAt(points(i, 0), points(i, 1))[2];
    const double stretch = 2 / std::max(1 + Dot(up, frame_[2]), 1e-12);
    for (Index k = 0; k < axes(); ++k)
      positions(i, k) = kEarthRadius * (flat_ ? stretch * Dot(up, frame_[k]) : up[k]);
    // The antipode would land on the middle.
    if (flat_ && stretch > 1e9) positions(i, 0) = kEarthRadius * 1e5;
  }
  return positions;
}

Matrix Globe::Jacobian(std::span<const double> point) const {
  const auto [east, north, up] = FrameAt(point[0], point[1]);
  const Index coordinates = std::ssize(point);
  Matrix jacobian(axes() + coordinates - 2, coordinates);
  for (Index c = 2; c < coordinates; ++c) jacobian(axes() + c - 2, c) = 1;
  const double below = std::max(1 + Dot(up, frame_[2]), 1e-12);
  for (Index c = 0; c < 2; ++c) {
    const Direction& step = c == 0 ? east : north;
    const double length = kEarthRadius * kDegree * (c == 0 ? north[2] : 1);
    for (Index k = 0; k < axes(); ++k) {
      jacobian(k, c) =
          length *
          (flat_ ? 2 / below *
                       (Dot(step, frame_[k]) - Dot(up, frame_[k]) * Dot(step, frame_[2]) / below)
                 : step[k]);
    }
  }
  return jacobian;
}

}  // namespace rbfnet
