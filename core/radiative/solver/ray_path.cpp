#include "core/radiative/solver/ray_path.h"

#include <algorithm>

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

constexpr double hair = 1e-9;

bool isWhole(double offset) {
  return std::abs(offset - std::round(offset)) < hair;
}

Taps linearTaps(double offset) {
  if (isWhole(offset)) return {static_cast<int>(std::lround(offset))};
  const double below = std::floor(offset);
  return {static_cast<int>(below), 2, {1 + below - offset, offset - below, 0}};
}

Taps quadraticTaps(double offset) {
  if (isWhole(offset)) return linearTaps(offset);
  const double centre = std::abs(offset) < 1 ? 0 : std::round(offset);
  const double g = offset - centre;
  return {static_cast<int>(centre) - 1, 3, {g * (g - 1) / 2, 1 - g * g, g * (g + 1) / 2}};
}

/// Cells in x and y for each unit of height, which is the same for opposite rays.
glm::dvec2 slantOf(const Lattice& lattice, Point direction) {
  return {direction.x / direction.z / lattice.dx, direction.y / direction.z / lattice.dy};
}

/// How many cells a ray crosses in a layer, along x or y, whichever is more.
double crossingOf(glm::dvec2 slant, double depth) {
  return std::max({1.0, std::abs(slant.x * depth), std::abs(slant.y * depth)});
}

class PathMaker {
 public:
  PathMaker(const Lattice& lattice, Point direction, int plane, Tracing tracing)
      : lattice_(&lattice), slant_(slantOf(lattice, direction)), plane_(plane), tracing_(tracing) {}

  /// Default rays are cut where they cross cells. A full characteristic is cut evenly, so that its opposite
  /// has the same points; a step may be a little over a cell.
  double piecesTowards(int side) const {
    const double crossing = crossingOf(slant_, gapTo(side));
    return tracing_ == Tracing::Planes ? crossing : std::ceil(crossing - 0.25);
  }

  /// Negative downwards.
  double gapTo(int side) const { return lattice_->heightOf(plane_ + side) - lattice_->heightOf(plane_); }
  bool hasPlaneAt(int side) const { return plane_ + side >= 0 && plane_ + side < lattice_->grid.nz; }

  /// At a share of the way to the plane above (side 1) or below (-1).
  PathPoint pointTowards(int side, double share) const {
    const double rise = share * gapTo(side);
    glm::dvec2 offset = slant_ * rise;
    if (tracing_ == Tracing::Rays) offset = nearestColumn(rise) - nearestColumn(0);
    const Taps alongZ = linearTaps(side * share);
    PathPoint point{{quadraticTaps(offset.x), quadraticTaps(offset.y), alongZ},
                    {linearTaps(offset.x), linearTaps(offset.y), alongZ}};
    if (alongZ.count == 1 || !hasPlaneAt(-side)) return point;
    const double below = gapTo(-1);
    const double above = gapTo(1);
    point.quadratic[2] = {
        -1,
        3,
        {rise * (rise - above) / (below * (below - above)), (rise - below) * (rise - above) / (below * above),
         rise * (rise - below) / (above * (above - below))}};
    return point;
  }

  /// The offset is not exactly a half, so that rounding breaks ties in the same way for opposite rays.
  glm::dvec2 nearestColumn(double rise) const {
    return glm::floor(slant_ * (lattice_->heightOf(plane_) - lattice_->heightOf(0) + rise) + 0.5000123);
  }

 private:
  const Lattice* lattice_;
  glm::dvec2 slant_;
  int plane_;
  Tracing tracing_;
};

}  // namespace

bool Lattice::isEven() const {
  const double step = (heights.back() - heights.front()) / (grid.nz - 1);
  return std::ranges::adjacent_find(heights, [&](double low, double high) {
           return std::abs(high - low - step) > 1e-12 * grid.nz * step;
         }) == heights.end();
}

RayPath pathTo(const Lattice& lattice, Point direction, int plane, Tracing tracing) {
  const PathMaker maker(lattice, direction, plane, tracing);
  const int ahead = direction.z > 0 ? 1 : -1;
  const auto lengthOf = [&](int side, double share) {
    return std::abs(share * maker.gapTo(side) / direction.z);
  };
  RayPath path(2);
  if (maker.hasPlaneAt(ahead)) {
    const double share = 1 / maker.piecesTowards(ahead);
    path[0] = maker.pointTowards(ahead, share);
    path[voxelOnPath].length = lengthOf(ahead, share);
  }
  const double pieces = maker.piecesTowards(-ahead);
  double before = 0;
  for (int piece = 1; piece < pieces + 1 - hair; ++piece) {
    const double share = piece < pieces - hair ? piece / pieces : 1;
    path.push_back(maker.pointTowards(-ahead, share));
    path.back().length = lengthOf(-ahead, share - before);
    before = share;
  }
  return path;
}

std::array<int, 2> driftAt(const Lattice& lattice, Point direction, int plane) {
  const glm::ivec2 column(PathMaker(lattice, direction, plane, Tracing::Rays).nearestColumn(0));
  return {column.x, column.y};
}

double longestCrossing(const Lattice& lattice, Point direction) {
  double thickest = 0;
  for (int plane = 1; plane < lattice.grid.nz; ++plane)
    thickest = std::max(thickest, lattice.heightOf(plane) - lattice.heightOf(plane - 1));
  return crossingOf(slantOf(lattice, direction), thickest);
}

// Olson and Kunasz 1987: a parabola in optical depth through the three sources, integrated exactly. Where
// the next segment is far thinner it would overshoot, and a straight line stands in.
SegmentRule::SegmentRule(double thickness, double next) : fading(std::exp(-thickness)) {
  const double t = thickness;
  const double series =
      t * t * (1.0 / 12 - t * (1.0 / 24 - t * (1.0 / 80 - t * (1.0 / 360 - t * (1.0 / 2016 - t / 13440)))));
  const double curvature = t < 0.03 ? series : (1 + fading) / 2 - (1 - fading) / t;
  upwind = t < 0.03 ? (1 + fading) / 2 - curvature : (1 - fading) / t;
  if (next < t / 4 || next < 1e-12) return;
  upwind -= 2 * curvature / (t + next);
  downwind = 2 * curvature * t / (next * (t + next));
}

}  // namespace rotorlab
