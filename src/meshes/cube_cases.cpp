#include "meshes/cube_cases.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace rbfnet {
namespace {

struct Segment {
  CubeEdge from;
  CubeEdge to;
};

// Anticlockwise, seen from outside.
std::array<unsigned, 4> AroundFace(unsigned axis, unsigned end) {
  const unsigned u = 1U << ((axis + 2 - end) % 3);
  const unsigned v = 1U << ((axis + 1 + end) % 3);
  const unsigned base = end << axis;
  return {base, base | u, base | u | v, base | v};
}

// On each face, a segment cuts off each run of corners that are below.
std::vector<Segment> SegmentsOnFaces(unsigned below) {
  std::vector<Segment> segments;
  for (unsigned face = 0; face < 6; ++face) {
    const std::array corners = AroundFace(face / 2, face % 2);
    const auto is_below = [&](unsigned n) { return (below >> corners[n % 4] & 1U) != 0; };
    const auto edge_after = [&](unsigned n) {
      const unsigned a = corners[n % 4];
      const unsigned b = corners[(n + 1) % 4];
      return CubeEdge{a & b, static_cast<unsigned>(std::countr_zero(a ^ b))};
    };
    for (unsigned n = 0; n < 4; ++n) {
      if (is_below(n) || !is_below(n + 1)) continue;
      unsigned last = n + 1;
      while (is_below(last + 1)) ++last;
      segments.push_back({edge_after(n), edge_after(last)});
    }
  }
  return segments;
}

bool ShareAFace(CubeEdge a, CubeEdge b) {
  return (~(a.corner ^ b.corner) & ~(1U << a.axis) & ~(1U << b.axis) & 7U) != 0;
}

// The segments join into loops, and each loop becomes a fan.
std::vector<CubeTriangle> Triangulate(std::vector<Segment> segments) {
  std::vector<CubeTriangle> triangles;
  while (!segments.empty()) {
    std::vector<CubeEdge> loop;
    for (auto segment = segments.begin(); segment != segments.end();) {
      loop.push_back(segment->to);
      segments.erase(segment);
      segment = std::ranges::find(segments, loop.back(), &Segment::from);
    }
    // A spoke that lay in a face could be the next cube's as well. Some apex always avoids that.
    const auto in_face = [&](CubeEdge edge) { return ShareAFace(loop[0], edge); };
    while (std::any_of(loop.begin() + 2, loop.end() - 1, in_face))
      std::ranges::rotate(loop, loop.begin() + 1);
    for (std::size_t n = 1; n + 1 < loop.size(); ++n)
      triangles.push_back({loop[0], loop[n], loop[n + 1]});
  }
  return triangles;
}

}  // namespace

unsigned CornersOfFace(unsigned axis, unsigned end) {
  unsigned bits = 0;
  for (const unsigned corner : AroundFace(axis, end)) bits |= 1U << corner;
  return bits;
}

std::span<const CubeTriangle> TrianglesOfCube(unsigned below) {
  static const auto cases = [] {
    std::array<std::vector<CubeTriangle>, 256> all;
    for (unsigned bits = 0; bits < all.size(); ++bits)
      all[bits] = Triangulate(SegmentsOnFaces(bits));
    return all;
  }();
  return cases[below];
}

}  // namespace rbfnet
