#include "core/cardiac/heart/heart_scenery.h"

#include <algorithm>

namespace rotorlab {
namespace {

/// Centres, each with a radius.
using Course = std::vector<glm::dvec4>;

constexpr std::uint32_t arterial = 0xd9665c;
constexpr std::uint32_t venous = 0x5f86c4;
constexpr std::uint32_t coronary = 0xe8493f;

/// A Catmull-Rom spline through the points, in steps of about this length.
Course smoothed(const Course& points, double step) {
  Course curve;
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const glm::dvec4 from = points[i];
    const glm::dvec4 to = points[i + 1];
    const glm::dvec4 leaving = i == 0 ? to - from : (to - points[i - 1]) / 2.0;
    const glm::dvec4 arriving = i + 2 == points.size() ? to - from : (points[i + 2] - from) / 2.0;
    const auto steps = static_cast<int>(std::ceil(glm::distance(from, to) / step));
    for (int k = 0; k < steps; ++k) {
      const double t = static_cast<double>(k) / steps;
      curve.push_back(glm::mix(from, to, t * t * (3 - 2 * t)) +
                      t * (1 - t) * ((1 - t) * leaving - t * arriving));
    }
  }
  curve.push_back(points.back());
  return curve;
}

/// Without a name, it gets no label. Vessels of one name share theirs.
void addVessel(Scenery& scenery, const std::string& name, std::uint32_t colour, const Course& course) {
  Scenery::Tube& tube = scenery.tubes.emplace_back(Scenery::Tube{.colour = colour});
  for (const glm::dvec4 point : course) {
    tube.centres.push_back(pointOf(point));
    tube.radii.push_back(point.w);
  }
  if (name.empty()) return;
  if (scenery.labels.empty() || scenery.labels.back().text != name) scenery.labels.push_back({name});
  for (std::size_t i = course.size() / 5; i < course.size(); i += 2)
    scenery.labels.back().places.push_back(tube.centres[i]);
}

void addGreatVessels(Scenery& scenery, double atrialWall) {
  const auto add = [&](const char* name, std::uint32_t colour, const Course& course) {
    addVessel(scenery, name, colour, smoothed(course, 3));
  };
  add("Aorta", arterial, HeartGeometry::aorta());
  add("", arterial, {{-24, -4, 87, 7.5}, {-28, -5, 97, 5.8}, {-34, -5, 112, 5.3}});
  add("", arterial, {{-12, 8, 96, 5.5}, {-11, 7, 104, 4}, {-9, 6, 116, 3.7}});
  add("", arterial, {{-1, 22, 95, 6}, {3, 21, 103, 4.5}, {10, 20, 114, 4.2}});
  add("Pulmonary artery", venous,
      {{HeartGeometry::inBody({23, 39, -2}), 12},
       {-6, -22, 45, 12.5},
       {0, -11, 56, 12},
       {7, 4, 61, 11},
       {22, 17, 60, 9},
       {44, 23, 55, 8}});
  add("", venous, {{3, 1, 58, 9.5}, {-14, 16, 57, 8.5}, {-42, 18, 55, 8}, {-78, 18, 52, 7.5}});
  const std::vector<std::array<glm::dvec4, 2>> veins = HeartGeometry::veins();
  for (std::size_t i = 0; i < veins.size(); ++i) {
    // It begins within its sleeve of muscle.
    const glm::dvec4 wall(0, 0, 0, 0.4 * atrialWall);
    const glm::dvec4 along = glm::normalize(veins[i][1] - veins[i][0]);
    add(std::array{"Superior vena cava", "Inferior vena cava", "Pulmonary veins"}.at(
            std::min<std::size_t>(i, 2)),
        i < 2 ? venous : arterial, {veins[i][0] + 8.0 * along + wall, veins[i][1] + wall});
  }
}

/// Their courses are in the ventricles' frame.
void addCoronaries(Scenery& scenery, const HeartGeometry& heart) {
  const std::vector<Course> courses = {
      // The anterior descending artery, and two diagonal branches.
      {{4, 28, 2, 2},
       {2, 37, -14, 1.9},
       {7, 37, -36, 1.7},
       {15, 27, -60, 1.4},
       {23, 11, -78, 1.1},
       {18, -6, -95, 0.7}},
      {{3, 37, -22, 1.3}, {-9, 35, -36, 1.1}, {-15, 25, -56, 0.9}, {-13, 12, -73, 0.5}},
      {{11, 33, -48, 1.1}, {3, 27, -62, 0.9}, {1, 15, -80, 0.5}},
      // The circumflex artery, and its marginal branch.
      {{3, 32, -3, 1.8}, {-15, 26, -4, 1.7}, {-27, 7, -4, 1.5}, {-24, -16, -4, 1.2}, {-6, -28, -4, 0.8}},
      {{-27, 7, -4, 1.3}, {-33, 4, -26, 1.1}, {-29, -3, -52, 0.9}, {-17, -8, -76, 0.5}},
      // The right artery, on into the posterior descending one, and two branches.
      {{38, 26, 4, 2},
       {54, 25, -1, 2},
       {70, 4, -3, 1.9},
       {68, -22, -3, 1.8},
       {44, -33, -3, 1.6},
       {23, -29, -9, 1.4},
       {20, -33, -36, 1.1},
       {18, -28, -70, 0.6}},
      {{54, 25, -1, 1.2}, {57, 27, -20, 1}, {51, 22, -42, 0.8}, {42, 16, -58, 0.5}},
      {{71, -6, -3, 1.3}, {77, -11, -25, 1.1}, {67, -14, -50, 0.9}, {51, -16, -73, 0.5}}};
  for (const Course& course : courses) {
    Course curve = smoothed(course, 2);
    for (glm::dvec4& point : curve) {
      // They wind a little on their way to the apex.
      const glm::dvec3 aside = glm::normalize(glm::dvec3(-point.y, point.x, 0));
      const double winding = std::min(-point.z / 15, 1.3) * std::sin(point.z / 3.7 + point.x / 9);
      point = {heart.ontoVentricles(HeartGeometry::inBody(glm::dvec3(point) + winding * aside),
                                    0.3 * point.w + 0.3),
               point.w};
    }
    addVessel(scenery, &course == courses.data() ? "Coronary artery" : "", coronary, curve);
  }
}

}  // namespace

Scenery vesselsOf(const HeartGeometry& heart) {
  Scenery scenery;
  addGreatVessels(scenery, heart.sizes().atrialWall);
  addCoronaries(scenery, heart);
  return scenery;
}

AtrialLandmarks atrialLandmarksOf(const HeartGeometry& heart) {
  constexpr double lift = 0.8;
  const glm::dvec4 sinusNode(heart.ontoAtria({-65, -11, 22}, lift), 0);
  AtrialLandmarks landmarks{pointOf(sinusNode), pointOf(HeartGeometry::inBody({27, -8, 8}))};
  // Bachmann's bundle and the crista terminalis.
  for (const Course& course : {Course{sinusNode,
                                      {-54, -13, 27, 0},
                                      {-45, -1, 28, 0},
                                      {-34, 12, 30, 0},
                                      {-12, 13, 34, 0},
                                      {10, 14, 29, 0}},
                               Course{sinusNode, {-74, -6, 10, 0}, {-74, -5, -8, 0}, {-64, -10, -24, 0}}}) {
    std::vector<Point>& path = landmarks.bundles.emplace_back();
    for (const glm::dvec4 point : smoothed(course, 3)) path.push_back(pointOf(heart.ontoAtria(point, lift)));
  }
  // The internodal tract runs down the inside of the septum.
  std::vector<Point>& tract = landmarks.bundles.emplace_back(1, landmarks.sinusNode);
  for (const glm::dvec4 point :
       smoothed({{-60, -10, 22, 0}, {-48, -9, 21, 0}, {-38, -4, 11, 0}, {-32, -8, -1, 0}}, 3))
    tract.push_back(pointOf(heart.intoRightAtrium(point, lift)));
  const auto across = [&](glm::dvec3 atrial, glm::dvec3 ventricular) {
    return std::array{pointOf(heart.ontoAtria(HeartGeometry::inBody(atrial), lift)),
                      pointOf(heart.ontoVentricles(HeartGeometry::inBody(ventricular), lift))};
  };
  landmarks.accessoryPathways = {across({-23, -6, 11}, {-30, -6, -9}), across({64, 6, 11}, {70, 8, -9})};
  return landmarks;
}

}  // namespace rotorlab
