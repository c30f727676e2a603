#include "core/cardiac/measure/mesh_rotors.h"

#include "core/mesh/element_shape.h"

namespace rotorlab {
namespace {

template <typename Number>
TriangleTip tipInTriangle(const Element& triangle, std::span<const Number> potential,
                          std::span<const Number> lag, double level) {
  // A triangle is a square with its last corner twice.
  const auto cornersOf = [&](std::span<const Number> values) {
    const auto at = [&](std::size_t corner) { return values[triangle.node(corner)] - level; };
    return Corners{at(0), at(1), at(2), at(2)};
  };
  const Corners a = cornersOf(potential);
  if (std::ranges::min(a) >= 0 || std::ranges::max(a) < 0) return {};
  const Corners b = cornersOf(lag);
  const std::optional<Tip> tip = tipInSquare(0, 0, a, b);
  if (!tip) return {};
  const std::array weights = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                              a[0] * b[1] - a[1] * b[0]};
  const double sum = weights[0] + weights[1] + weights[2];
  return {tip->sense, {weights[1] / sum, weights[2] / sum}, {a[1] - a[0], a[2] - a[0]}};
}

glm::dvec3 placeInTriangle(const Mesh& mesh, const Element& triangle, const TriangleTip& tip) {
  const glm::dvec3 first = cornerOf(mesh, triangle, 0);
  return first + tip.weights[0] * (cornerOf(mesh, triangle, 1) - first) +
         tip.weights[1] * (cornerOf(mesh, triangle, 2) - first);
}

}  // namespace

Tip tipOnMesh(const Mesh& mesh, std::size_t triangle, const TriangleTip& found) {
  const Element& element = mesh.elements[triangle];
  const ElementShape shape(mesh, element);
  const glm::dvec3 gradient = found.rises[0] * shape.gradients[1] + found.rises[1] * shape.gradients[2];
  // Angles count from where a fixed direction points in the surface. It is oblique, so that no flat wall
  // faces it.
  const glm::dvec3 normal = glm::normalize(areaVectorOf(mesh, element));
  const glm::dvec3 up = glm::cross(normal, glm::dvec3(0.8, 0.5, 0.33));
  const glm::vec3 place = placeInTriangle(mesh, element, found);
  return {place.x, place.y, found.sense,
          static_cast<float>(std::atan2(glm::dot(gradient, up), glm::dot(gradient, glm::cross(up, normal)))),
          place.z};
}

std::vector<Tip> findTipsOnTriangles(const RegionMap& regions, std::span<const double> potential,
                                     std::span<const double> lag, double level) {
  const IndexedMesh& mesh = *regions.domain().mesh;
  std::vector<Tip> tips;
  for (std::size_t index = 0; mesh.dimensions() == 2 && index < mesh.elements.size(); ++index) {
    const Element& element = mesh.elements[index];
    if (element.size() != 3) continue;
    const TriangleTip found = tipInTriangle(element, potential, lag, level);
    if (found.sense != 0 && std::ranges::all_of(element.corners(), [&](std::int32_t node) {
          return regions.isTissue(static_cast<std::size_t>(node));
        }))
      tips.push_back(tipOnMesh(mesh, index, found));
  }
  return tips;
}

std::vector<Tip> withoutTwins(std::vector<Tip> tips, double reach) {
  std::ranges::sort(tips, {}, [](const Tip& tip) { return std::tuple(tip.x, tip.y, tip.z, tip.sense); });
  std::vector<Tip> kept;
  for (const Tip& tip : tips) {
    // A front that wavers makes three tips in a row, whose senses add up to that of one.
    int senses = 0;
    for (const Tip& other : kept)
      senses += std::hypot(other.x - tip.x, other.y - tip.y, other.z - tip.z) < reach ? other.sense : 0;
    if (senses * tip.sense <= 0) kept.push_back(tip);
  }
  return kept;
}

std::vector<float> findFilamentsInTetrahedra(const IndexedMesh& mesh, std::span<const float> potential,
                                             std::span<const float> lag, double level) {
  std::vector<float> segments;
  for (Element element : mesh.elements) {
    if (element.size() != 4 || std::ranges::any_of(element.nodes, [&](std::int32_t node) {
          return std::isnan(potential[static_cast<std::size_t>(node)]);
        }))
      continue;
    // With its nodes in order, a face gives the same point in both tetrahedra that have it.
    std::ranges::sort(element.nodes);
    const auto [a, b, c, d] = element.nodes;
    for (const Element& face :
         {Element{{a, b, c, -1}}, Element{{a, b, d, -1}}, Element{{a, c, d, -1}}, Element{{b, c, d, -1}}}) {
      const TriangleTip tip = tipInTriangle(face, potential, lag, level);
      if (tip.sense == 0) continue;
      const glm::vec3 point = placeInTriangle(mesh, face, tip) - vectorOf(mesh.bounds().low);
      segments.insert(segments.end(), {point.x, point.y, point.z});
    }
    segments.resize(segments.size() / 6 * 6);  // Rounding may leave an entry without an exit.
  }
  return segments;
}

}  // namespace rotorlab
