#include "core/cardiac/heart/heart_geometry.h"

#include <algorithm>
#include <span>

namespace rotorlab {
namespace {

// All distances here are signed, negative inside, and only roughly true away from the surface.

/// The union of two bodies, with a fillet about `reach` wide.
double blended(double first, double second, double reach) {
  const double overlap = std::max(reach - std::abs(first - second), 0.0) / reach;
  return std::min(first, second) - overlap * overlap * reach / 4;
}

/// What two bodies share, with a rounded edge.
double trimmed(double first, double second, double reach) {
  return -blended(-first, -second, reach);
}

double fromEllipsoid(glm::dvec3 offset, glm::dvec3 radii) {
  const double share = glm::length(offset / radii) + 1e-9;
  return share * (share - 1) / (glm::length(offset / (radii * radii)) + 1e-10);
}

/// An ellipsoid that is longer towards the apex than towards the base, and whose apex is bent aside.
struct Egg {
  glm::dvec3 centre;
  glm::dvec3 radii;  ///< The last is that towards the apex.
  double towardsBase;
  glm::dvec2 bend;

  double from(glm::dvec3 place) const {
    const glm::dvec3 offset = place - centre;
    if (offset.z > 0) return fromEllipsoid(offset, {radii.x, radii.y, towardsBase});
    return fromEllipsoid(offset - glm::dvec3(bend * (offset.z * offset.z / (radii.z * radii.z)), 0), radii);
  }
};

/// A cone with round ends, each of which is a centre and a radius.
double fromCone(glm::dvec3 place, glm::dvec4 first, glm::dvec4 second) {
  const glm::dvec3 along(second - first);
  const double share =
      std::clamp(glm::dot(place - glm::dvec3(first), along) / glm::dot(along, along), 0.0, 1.0);
  const glm::dvec4 nearest = glm::mix(first, second, share);
  return glm::distance(place, glm::dvec3(nearest)) - nearest.w;
}

/// The mitral, aortic, tricuspid and pulmonary openings, for a place in the ventricles' frame.
double fromValves(glm::dvec3 own) {
  return std::min({fromCone(own, {-5, -6, -8, 13.5}, {-5, -6, 7, 14.5}),
                   fromCone(own, {10, 10, -8, 8.5}, {14, 14, 8, 9.5}),
                   fromCone(own, {48, -7, -8, 16}, {46, -7, 7, 16.5}),
                   fromCone(own, {24, 38, -8, 9.5}, {22, 40, 8, 9.5})});
}

double fromAorta(glm::dvec3 place) {
  static const std::vector<glm::dvec4> path = HeartGeometry::aorta();
  return std::min({fromCone(place, path[0], path[1]), fromCone(place, path[1], path[2]),
                   fromCone(place, path[2], path[3])});
}

/// The blood in the veins, which opens the walls of the atria.
double fromVeins(glm::dvec3 place) {
  static const std::vector<std::array<glm::dvec4, 2>> veins = HeartGeometry::veins();
  double least = HUGE_VAL;
  for (const auto& [mouth, end] : veins) least = std::min(least, fromCone(place, mouth, end));
  return least;
}

/// The first few mm of some of those veins, which have a sleeve of muscle.
double fromSleeves(glm::dvec3 place, std::size_t first, std::size_t count) {
  constexpr double length = 8;
  static const std::vector<std::array<glm::dvec4, 2>> veins = HeartGeometry::veins();
  double least = HUGE_VAL;
  for (const auto& [mouth, end] : std::span(veins).subspan(first, count)) {
    const glm::dvec4 edge = glm::mix(mouth, end, length / glm::distance(glm::dvec3(mouth), glm::dvec3(end)));
    least = std::min(least, fromCone(place, mouth, edge));
  }
  return least;
}

glm::dvec3 slopeOf(const auto& distance, glm::dvec3 place) {
  constexpr double step = 0.25;
  const glm::dmat3 steps(step);
  glm::dvec3 slope(1e-9, 2e-9, 3e-9);  // Where it is level, any direction will do.
  for (int axis = 0; axis < 3; ++axis)
    slope[axis] += distance(place + steps[axis]) - distance(place - steps[axis]);
  return glm::normalize(slope);
}

glm::dvec3 movedOnto(const auto& distance, glm::dvec3 place, double lift) {
  for (int round = 0; round < 8; ++round) place -= 0.8 * (distance(place) - lift) * slopeOf(distance, place);
  return place;
}

}  // namespace

glm::dvec3 HeartGeometry::inBody(glm::dvec3 place) {
  return vectorOf(VentricleFrame::inBody().toDomain(pointOf(place)));
}

glm::dvec3 HeartGeometry::inVentricles(glm::dvec3 place) {
  return vectorOf(VentricleFrame::inBody().fromDomain(pointOf(place)));
}

std::vector<glm::dvec4> HeartGeometry::aorta() {
  return {{inBody({12, 12, 1}), 11}, {-20, -7, 24, 13.5}, {-29, -11, 42, 13.5}, {-32, -12, 62, 13.5},
          {-25, -6, 80, 13},         {-11, 10, 89, 12},   {4, 31, 86, 11.5},    {12, 49, 68, 11},
          {14, 57, 35, 10.5},        {12, 59, 0, 10.5},   {10, 58, -40, 10}};
}

std::vector<std::array<glm::dvec4, 2>> HeartGeometry::veins() {
  using Vein = std::array<glm::dvec4, 2>;
  return {Vein{{{-56, -1, 20, 8}, {-55, 0, 96, 8}}},      Vein{{{-53, 4, -18, 9}, {-50, 11, -54, 10}}},
          Vein{{{9, 27, 24, 4.5}, {40, 31, 35, 4.5}}},    Vein{{{8, 31, 6, 4.5}, {38, 42, 3, 4.5}}},
          Vein{{{-33, 28, 24, 4.5}, {-74, 28, 32, 4.5}}}, Vein{{{-33, 32, 7, 4.5}, {-72, 41, 5, 4.5}}}};
}

HeartGeometry::Chambers HeartGeometry::ventricles(glm::dvec3 place) const {
  constexpr double roof = 3.5;
  const glm::dvec3 own = inVentricles(place);
  const double wider = sizes_.dilation;
  // A left ventricle that dilates, or whose wall thickens, leaves the septum where it was.
  const double left = Egg{{0.3 - 25.7 * (wider - 1), 0.8, -24.7},
                          {25.7 * wider, 28.1 * wider, 67.3 * std::sqrt(wider)},
                          37.2,
                          {7.7, -7.2}}
                          .from(own);
  const double body = Egg{{35, 4, -8}, {33, 37, 71}, 30, {-18, -11}}.from(own);
  const double outflow = fromCone(own, {17, 12, -41, 16}, {24, 37, -11, 17});
  const double inflow = fromCone(own, {54, -11, -23, 23}, {32, -13, -71, 14});
  const double right = blended(blended(body, outflow, 12), inflow, 12);
  const double thinning =
      0.25 * glm::smoothstep(40.0, 85.0, -own.z) + 0.3 * glm::smoothstep(-18.0, 0.0, own.z);
  const double leftOuter = left - sizes_.leftWall * (1 - thinning);
  return {trimmed(left, own.z, 5), trimmed(trimmed(right, -leftOuter, 3), own.z, 5),
          trimmed(blended(leftOuter, right - sizes_.rightWall, 3), own.z - roof, 8)};
}

HeartGeometry::Chambers HeartGeometry::atria(glm::dvec3 place) const {
  const glm::dvec3 own = inVentricles(place);
  double right = fromEllipsoid(place - glm::dvec3(-55, -7, 0), {18, 21, 26});
  right = blended(right, fromCone(own, {47, -7, 2, 17}, {38, -5, 22, 17}), 8);
  right = blended(right, fromSleeves(place, 0, 2), 6);
  const double rightAppendage = blended(fromCone(place, {-53, -20, 14, 10}, {-43, -32, 27, 6}),
                                        fromCone(place, {-43, -32, 27, 6}, {-32, -35, 35, 2.5}), 2);
  right = blended(right, rightAppendage, 5);

  double left = fromEllipsoid(place - glm::dvec3(-12, 23, 13), {28, 16, 21});
  left = blended(left, fromCone(own, {-5, -6, 2, 15}, {4, -4, 22, 18}), 8);
  left = blended(left, fromSleeves(place, 2, 4), 5);
  const double leftAppendage = blended(fromCone(own, {-10, 22, 14, 6}, {-11, 38, 5, 6}),
                                       fromCone(own, {-11, 38, 5, 6}, {-6, 44, -10, 2.5}), 2);
  left = blended(left, leftAppendage, 5);

  const double wall = sizes_.atrialWall;
  const double aorta = fromAorta(place);
  const double outer = std::max(blended(left, right, 4) - wall, -aorta);
  return {trimmed(trimmed(left, wall - right, 3), wall - aorta, 3), trimmed(right, wall - aorta, 3), outer};
}

Bounds HeartGeometry::bounds() const {
  constexpr double step = 3;
  constexpr int steps = 50;
  Bounds box;
  forEachNodeOf({2 * steps, 2 * steps, step, "", 2 * steps}, [&](glm::ivec3 index, std::size_t /*node*/) {
    const glm::dvec3 place = step * glm::dvec3(index - steps);
    // The ventricles' base lies within the atria, which do not dilate.
    if (ventricles(place).outer < 0 || (glm::length(place) < 100 && atria(place).outer < 0))
      box.add(pointOf(place));
  });
  return box.widenedBy(step + 1);
}

HeartGeometry::Found HeartGeometry::find(glm::dvec3 place) const {
  constexpr double ringWidth = 2.5;
  const Chambers below = ventricles(place);
  if (below.outer < 0) {
    if (below.inner() < 0) return {Part::None, -below.inner()};
    const glm::dvec3 own = inVentricles(place);
    const double valve = own.z > -6 ? fromValves(own) : HUGE_VAL;
    if (valve < ringWidth) return {valve < 0 && own.z > -4 ? Part::None : Part::ValveRing};
    return {below.left < below.right ? Part::LeftVentricle : Part::RightVentricle};
  }
  const Chambers above = atria(place);
  const double clearance = std::max(above.outer, -above.inner());
  if (clearance > 0 || fromVeins(place) < 0) return {Part::None, std::clamp(clearance, 0.0, below.outer)};
  return {above.left < above.right ? Part::LeftAtrium : Part::RightAtrium};
}

HeartGeometry::InWall HeartGeometry::inWall(glm::dvec3 place, Part part) const {
  const bool isAtrial = part == Part::LeftAtrium || part == Part::RightAtrium;
  const auto chambersAt = [&](glm::dvec3 at) { return isAtrial ? atria(at) : ventricles(at); };
  const Chambers here = chambersAt(place);
  const double inner = std::max(here.inner(), 1e-6);
  const double outer = std::max(-here.outer, 0.0);
  const bool isSeptal = std::max(here.left, here.right) < outer;
  const bool isOfLeft = isSeptal || here.left < here.right;
  const auto fromCavity = [&](glm::dvec3 at) {
    return isOfLeft ? chambersAt(at).left : chambersAt(at).right;
  };
  const double transmural = inner / (inner + outer);
  return {transmural, isSeptal ? here.left / (here.left + here.right) : transmural,
          slopeOf(fromCavity, place)};
}

glm::dvec3 HeartGeometry::ontoVentricles(glm::dvec3 place, double lift) const {
  return movedOnto([this](glm::dvec3 at) { return ventricles(at).outer; }, place, lift);
}

glm::dvec3 HeartGeometry::ontoAtria(glm::dvec3 place, double lift) const {
  return movedOnto([this](glm::dvec3 at) { return atria(at).outer; }, place, lift);
}

glm::dvec3 HeartGeometry::intoRightAtrium(glm::dvec3 place, double lift) const {
  return movedOnto([this](glm::dvec3 at) { return -atria(at).right; }, place, lift);
}

}  // namespace rotorlab
