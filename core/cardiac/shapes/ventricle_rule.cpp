#include "core/cardiac/shapes/ventricles.h"
#include "core/geometry/nearest_points.h"
#include "core/mesh/element_shape.h"
#include "core/mesh/laplace.h"
#include "core/support/progress.h"

namespace rotorlab {
namespace {

std::vector<Point> pointsOn(bool Walls::* wall, const Mesh& mesh, const std::vector<Walls>& walls) {
  std::vector<Point> points;
  for (std::size_t node = 0; node < walls.size(); ++node) {
    if (walls[node].*wall) points.push_back(mesh.points[node]);
  }
  return points;
}

glm::dvec3 meanOf(const std::vector<Point>& points) {
  glm::dvec3 sum(0);
  for (const Point point : points) sum += vectorOf(point);
  return sum / static_cast<double>(points.size());
}

/// The long axis of the left ventricle, at right angles to the base.
struct LongAxis {
  LongAxis(const Mesh& mesh, const std::vector<Walls>& walls) {
    const std::vector<Point> base = pointsOn(&Walls::base, mesh, walls);
    const glm::dvec3 middleOfBase = meanOf(base);
    glm::dmat3 spread(0);
    for (const Point point : base)
      spread += glm::outerProduct(vectorOf(point) - middleOfBase, vectorOf(point) - middleOfBase);
    // The base spreads least along its normal. That is the main axis of the inverse, which squaring brings
    // out.
    glm::dmat3 inverse =
        glm::inverse(spread + glm::dmat3(1e-6 * (spread[0][0] + spread[1][1] + spread[2][2])));
    for (int squarings = 0; squarings < 8; ++squarings) {
      inverse /= inverse[0][0] + inverse[1][1] + inverse[2][2];
      inverse *= inverse;
    }
    up = glm::normalize(std::ranges::max({inverse[0], inverse[1], inverse[2]}, {},
                                         [](glm::dvec3 column) { return glm::length(column); }));
    centre = meanOf(pointsOn(&Walls::left, mesh, walls));
    if (glm::dot(middleOfBase - centre, up) < 0) up = -up;
    apex = vectorOf(std::ranges::min(pointsOn(&Walls::epicardium, mesh, walls), {},
                                     [this](Point point) { return glm::dot(vectorOf(point), up); }));
    length = glm::dot(middleOfBase - apex, up);
    const std::vector<Point> right = pointsOn(&Walls::right, mesh, walls);
    const glm::dvec3 anySide = std::abs(up.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    towardsSeptum = right.empty() ? anySide : meanOf(right) - centre;
    towardsSeptum = glm::normalize(towardsSeptum - glm::dot(towardsSeptum, up) * up);
  }

  glm::dvec3 up{0};
  glm::dvec3 centre{0};
  glm::dvec3 apex{0};
  glm::dvec3 towardsSeptum{0};
  double length = 0;
};

/// Solutions of Laplace's equation that rise towards each cavity, towards the right one from the left, and
/// from the apex to the base.
struct Potentials {
  std::vector<double> left;
  std::vector<double> right;
  std::vector<double> side;
  std::vector<double> height;
};

Potentials potentialsOf(const IndexedMesh& mesh, const std::vector<Walls>& walls, const LongAxis& axis) {
  const Laplace laplace(mesh);
  double done = 0;
  const auto solve = [&](const auto& isOne, const auto& isZero) {
    reportProgress("Computing fibres", done++ / 4);
    std::vector<double> fixed(walls.size(), NAN);
    for (std::size_t node = 0; node < walls.size(); ++node) {
      if (isZero(node)) fixed[node] = 0;
      if (isOne(node)) fixed[node] = 1;
    }
    return laplace.solve(std::move(fixed));
  };
  const auto isLeft = [&](std::size_t node) { return walls[node].left; };
  const auto isRight = [&](std::size_t node) { return walls[node].right; };
  const auto isOnAWall = [&](std::size_t node) {
    return isLeft(node) || isRight(node) || walls[node].epicardium;
  };
  Potentials potentials{solve(isLeft, isOnAWall), solve(isRight, isOnAWall), solve(isRight, isLeft),
                        solve([&](std::size_t node) { return walls[node].base; },
                              [&](std::size_t node) {
                                return glm::distance(vectorOf(mesh.points[node]), axis.apex) <=
                                       0.035 * axis.length;
                              })};
  reportProgress("Computing fibres", 1);
  return potentials;
}

Direction fibreOf(const Mesh& mesh, const Element& element, const Potentials& potentials,
                  const FibreRule& rule) {
  const ElementShape shape(mesh, element);
  const auto meanAndSlope = [&](const std::vector<double>& values) {
    std::pair<double, glm::dvec3> result(0, 0);
    for (std::size_t corner = 0; corner < 4; ++corner) {
      result.first += values[element.node(corner)] / 4;
      result.second += values[element.node(corner)] * shape.gradients[corner];
    }
    return result;
  };
  const auto [nearness, inwards] =
      meanAndSlope(meanAndSlope(potentials.side).first > 0.5 ? potentials.right : potentials.left);
  const glm::dvec3 outwards = -glm::normalize(inwards);
  const glm::dvec3 rising = meanAndSlope(potentials.height).second;
  const glm::dvec3 upwards = glm::normalize(rising - glm::dot(rising, outwards) * outwards);
  if (glm::length(inwards) * meanEdgeOf(mesh, element) < 1e-9 || !std::isnormal(glm::length(upwards)))
    return {};
  return rule.siteAt(std::clamp(1 - nearness, 0.0, 1.0), glm::cross(upwards, outwards), upwards)
      .fibre.value_or(Direction());
}

/// An element with all its corners on one surface has no gradient, and takes the fibre of the nearest that
/// has.
MeshArray fibresOfVentricles(const Mesh& mesh, const Potentials& potentials, const FibreRule& rule) {
  std::vector<Direction> fibres(mesh.elements.size());
#pragma omp parallel for
  for (std::size_t index = 0; index < fibres.size(); ++index)
    fibres[index] = fibreOf(mesh, mesh.elements[index], potentials, rule);
  std::vector<Point> centres;
  std::vector<Direction> known;
  for (std::size_t index = 0; index < fibres.size(); ++index) {
    if (fibres[index] == Direction{}) continue;
    centres.push_back(pointOf(centreOf(mesh, mesh.elements[index])));
    known.push_back(fibres[index]);
  }
  MeshArray array{"fibre", false, 3};
  const bool hasGaps = !known.empty() && known.size() < fibres.size();
  const NearestPoints nearest(hasGaps ? std::move(centres) : std::vector<Point>(1));
  for (std::size_t index = 0; index < fibres.size(); ++index) {
    if (hasGaps && fibres[index] == Direction{})
      fibres[index] = known[nearest.to(pointOf(centreOf(mesh, mesh.elements[index]))).index];
    array.values.insert(array.values.end(), fibres[index].begin(), fibres[index].end());
  }
  return array;
}

}  // namespace

std::vector<MeshArray> ventricleArraysOf(const IndexedMesh& mesh, const std::vector<Walls>& walls,
                                         const FibreRule& rule, const std::string& origin) {
  for (const auto& [wall, name] : {std::pair{&Walls::base, "base"},
                                   {&Walls::epicardium, "epicardium"},
                                   {&Walls::left, "left endocardium"}}) {
    if (pointsOn(wall, mesh, walls).size() < 3)
      throw InputError(origin, std::string("the rule for ventricles finds no nodes on the ") + name +
                                   ". Check tissue.surface_array and tissue.surface_tags.");
  }
  const LongAxis axis(mesh, walls);
  const Potentials potentials = potentialsOf(mesh, walls, axis);
  std::vector<Point> inner = pointsOn(&Walls::left, mesh, walls);
  std::ranges::copy(pointsOn(&Walls::right, mesh, walls), std::back_inserter(inner));
  const NearestPoints endocardium(std::move(inner));
  const NearestPoints epicardium(pointsOn(&Walls::epicardium, mesh, walls));

  std::vector<MeshArray> arrays = {fibresOfVentricles(mesh, potentials, rule),
                                   {"transmural", true},
                                   {"apicobasal", true},
                                   {"rotation", true},
                                   {"ventricle", true}};
  for (std::size_t node = 0; node < walls.size(); ++node) {
    const glm::dvec3 place = vectorOf(mesh.points[node]);
    const double toInner = endocardium.to(mesh.points[node]).distance;
    const std::array values = {
        toInner / std::max(toInner + epicardium.to(mesh.points[node]).distance, 1e-300),
        std::clamp(glm::dot(place - axis.apex, axis.up) / axis.length, 0.0, 1.0),
        glm::degrees(std::atan2(glm::dot(place - axis.centre, glm::cross(axis.up, axis.towardsSeptum)),
                                glm::dot(place - axis.centre, axis.towardsSeptum))),
        potentials.side[node] > 0.5 ? 2.0 : 1.0};
    for (std::size_t which = 0; which < values.size(); ++which)
      arrays[1 + which].values.push_back(static_cast<float>(values[which]));
  }
  return arrays;
}

}  // namespace rotorlab
