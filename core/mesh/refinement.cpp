#include "core/mesh/refinement.h"

#include <utility>

#include "core/mesh/element_shape.h"
#include "core/mesh/topology.h"

namespace rotorlab {
namespace {

/// Gives each edge one node in its middle, when that is first asked for.
class Midpoints {
 public:
  explicit Midpoints(Mesh& mesh)
      : points_(&mesh.points),
        edges_(neighboursOfNodes(mesh, elementsOfNodes(mesh))),
        nodes_(edges_.items.size(), -1) {}

  std::int32_t between(std::int32_t first, std::int32_t second) {
    std::int32_t& node =
        nodes_[edges_.placeOf(static_cast<std::size_t>(std::min(first, second)), std::max(first, second))];
    if (node < 0) {
      node = static_cast<std::int32_t>(points_->size());
      points_->push_back(pointOf((placeOf(first) + placeOf(second)) / 2.0));
    }
    return node;
  }
  glm::dvec3 placeOf(std::int32_t node) const { return vectorOf((*points_)[static_cast<std::size_t>(node)]); }

 private:
  std::vector<Point>* points_;
  NodeRows edges_;
  std::vector<std::int32_t> nodes_;
};

std::array<Element, 4> quartersOf(const Element& triangle, Midpoints& midpoints) {
  const auto [a, b, c, none] = triangle.nodes;
  const std::int32_t ab = midpoints.between(a, b);
  const std::int32_t bc = midpoints.between(b, c);
  const std::int32_t ca = midpoints.between(c, a);
  return {{{{a, ab, ca, none}}, {{ab, b, bc, none}}, {{ca, bc, c, none}}, {{ab, bc, ca, none}}}};
}

/// The corners leave an octahedron. Cutting it along its shortest diagonal keeps the shapes from getting
/// worse.
std::array<Element, 8> eighthsOf(const Element& tetrahedron, Midpoints& midpoints) {
  const auto [a, b, c, d] = tetrahedron.nodes;
  const std::int32_t ab = midpoints.between(a, b);
  const std::int32_t ac = midpoints.between(a, c);
  const std::int32_t ad = midpoints.between(a, d);
  const std::int32_t bc = midpoints.between(b, c);
  const std::int32_t bd = midpoints.between(b, d);
  const std::int32_t cd = midpoints.between(c, d);
  using Diagonal = std::pair<std::int32_t, std::int32_t>;
  std::array<Diagonal, 3> diagonals = {{{ab, cd}, {ac, bd}, {ad, bc}}};
  std::iter_swap(diagonals.begin(), std::ranges::min_element(diagonals, {}, [&](Diagonal ends) {
                   return glm::distance(midpoints.placeOf(ends.first), midpoints.placeOf(ends.second));
                 }));
  const auto [top, bottom] = diagonals[0];
  const auto [north, south] = diagonals[1];
  const auto [east, west] = diagonals[2];
  return {{{{a, ab, ac, ad}},
           {{b, ab, bc, bd}},
           {{c, ac, bc, cd}},
           {{d, ad, bd, cd}},
           {{top, bottom, north, east}},
           {{top, bottom, east, south}},
           {{top, bottom, south, west}},
           {{top, bottom, west, north}}}};
}

}  // namespace

void refineOnce(DerivedMesh& mesh) {
  Midpoints midpoints(mesh);
  const std::vector<Element> elements = std::exchange(mesh.elements, {});
  const std::vector<std::int32_t> sources = std::exchange(mesh.sources, {});
  std::size_t count = 0;
  for (const Element& element : elements)
    count += element.size() == 2 ? 1 : std::size_t{1} << (element.size() - 1);
  mesh.elements.reserve(count);
  mesh.sources.reserve(count);
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const auto addAll = [&](const auto& parts) {
      for (const Element& part : parts) mesh.add(part, sources[index]);
    };
    switch (elements[index].size()) {
      case 4: addAll(eighthsOf(elements[index], midpoints)); break;
      case 3: addAll(quartersOf(elements[index], midpoints)); break;
      default: mesh.add(elements[index], sources[index]);
    }
  }
}

void divideLines(DerivedMesh& mesh, const std::function<int(std::size_t element)>& piecesOf) {
  for (std::size_t index = 0, count = mesh.elements.size(); index < count; ++index) {
    const Element line = mesh.elements[index];
    if (line.size() != 2) continue;
    std::int32_t from = line.nodes[0];
    for (int piece = 1, pieces = piecesOf(index); piece < pieces; ++piece) {
      const auto to = static_cast<std::int32_t>(mesh.points.size());
      mesh.points.push_back(
          pointOf(glm::mix(cornerOf(mesh, line, 0), cornerOf(mesh, line, 1), 1.0 * piece / pieces)));
      mesh.add({{std::exchange(from, to), to, -1, -1}}, mesh.sources[index]);
    }
    mesh.elements[index].nodes[0] = from;
  }
}

}  // namespace rotorlab
