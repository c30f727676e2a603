#include "core/mesh/topology.h"

#include <numeric>
#include <optional>
#include <tuple>

#include "core/mesh/element_shape.h"

namespace rotorlab {
namespace {

/// Threads take so many nodes at a time. Their results are joined in order, so they never depend on the
/// number of threads.
constexpr std::size_t nodesInAChunk = 4096;

/// Calls append(node, list) for every node, and gives all that was appended.
template <typename Item, typename Append>
std::vector<Item> gatherOverNodes(std::size_t nodes, const Append& append) {
  std::vector<std::vector<Item>> chunks((nodes + nodesInAChunk - 1) / nodesInAChunk);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    for (std::size_t node = chunk * nodesInAChunk; node < std::min(nodes, (chunk + 1) * nodesInAChunk);
         ++node)
      append(node, chunks[chunk]);
  }
  std::size_t count = 0;
  for (const std::vector<Item>& chunk : chunks) count += chunk.size();
  std::vector<Item> all;
  all.reserve(count);
  for (const std::vector<Item>& chunk : chunks) all.insert(all.end(), chunk.begin(), chunk.end());
  return all;
}

/// A face of a tetrahedron as its lowest node sees it.
struct FaceAtNode {
  std::int32_t second = 0;
  std::int32_t third = 0;
  std::int32_t opposite = 0;
  std::int32_t element = 0;

  std::int64_t key() const { return std::int64_t{second} << 32 | third; }
};

void findFacesLedBy(std::int32_t node, const Mesh& mesh, std::span<const std::int32_t> elements,
                    std::vector<FaceAtNode>& faces) {
  faces.clear();
  for (const std::int32_t element : elements) {
    auto nodes = mesh.elements[static_cast<std::size_t>(element)].nodes;
    if (nodes[3] < 0) continue;
    std::ranges::sort(nodes);
    const auto [a, b, c, d] = nodes;
    if (node == a) faces.insert(faces.end(), {{b, c, d, element}, {b, d, c, element}, {c, d, b, element}});
    if (node == b) faces.push_back({c, d, a, element});
  }
  std::ranges::sort(faces, {}, &FaceAtNode::key);
}

/// The only other triangle at an edge. There is none at a rim, or where the surface branches.
std::optional<std::size_t> triangleAcross(const Mesh& mesh, const NodeRows& elementsAt, std::size_t own,
                                          std::int32_t from, std::int32_t to) {
  std::optional<std::size_t> found;
  for (const std::int32_t number : elementsAt[static_cast<std::size_t>(from)]) {
    const auto other = static_cast<std::size_t>(number);
    if (other == own || mesh.elements[other].size() != 3 ||
        std::ranges::count(mesh.elements[other].nodes, to) == 0)
      continue;
    if (found) return std::nullopt;
    found = other;
  }
  return found;
}

void turnOver(Element& triangle) {
  std::swap(triangle.nodes[1], triangle.nodes[2]);
}

/// Makes the triangles that can be reached from the first agree with it, and returns them.
std::vector<std::size_t> spreadOrientation(Mesh& mesh, const NodeRows& elementsAt, std::size_t first,
                                           std::vector<bool>& isDone) {
  std::vector<std::size_t> piece = {first};
  isDone[first] = true;
  for (std::size_t next = 0; next < piece.size(); ++next) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::int32_t from = mesh.elements[piece[next]].nodes[corner];
      const std::int32_t to = mesh.elements[piece[next]].nodes[(corner + 1) % 3];
      const std::optional<std::size_t> other = triangleAcross(mesh, elementsAt, piece[next], from, to);
      if (!other || isDone[*other]) continue;
      Element& triangle = mesh.elements[*other];
      const auto at =
          static_cast<std::size_t>(std::ranges::find(triangle.nodes, from) - triangle.nodes.begin());
      if (triangle.nodes[(at + 1) % 3] == to) turnOver(triangle);
      isDone[*other] = true;
      piece.push_back(*other);
    }
  }
  return piece;
}

bool facesInwards(const Mesh& mesh, const std::vector<std::size_t>& piece) {
  Bounds bounds;
  glm::dvec3 middle(0);
  for (const std::size_t element : piece) {
    bounds.add(pointOf(cornerOf(mesh, mesh.elements[element], 0)));
    bounds.add(pointOf(cornerOf(mesh, mesh.elements[element], 1)));
    middle += centreOf(mesh, mesh.elements[element]) / static_cast<double>(piece.size());
  }
  // Seen from just below its middle, a flat piece has an outer side too.
  middle -= 1e-3 * bounds.longestSide() * glm::dvec3(1e-2, 1e-1, 1);
  double volume = 0;
  for (const std::size_t element : piece)
    volume +=
        glm::dot(areaVectorOf(mesh, mesh.elements[element]), centreOf(mesh, mesh.elements[element]) - middle);
  return volume < 0;
}

}  // namespace

NodeRows elementsOfNodes(const Mesh& mesh) {
  NodeRows rows{std::vector<std::uint32_t>(mesh.points.size() + 1)};
  for (const Element& element : mesh.elements) {
    for (const std::int32_t node : element.corners()) ++rows.starts[static_cast<std::size_t>(node) + 1];
  }
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
  rows.items.resize(rows.starts.back());
  std::vector<std::uint32_t> next = rows.starts;
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    for (const std::int32_t node : mesh.elements[element].corners())
      rows.items[next[static_cast<std::size_t>(node)]++] = static_cast<std::int32_t>(element);
  }
  return rows;
}

NodeRows neighboursOfNodes(const Mesh& mesh, const NodeRows& elementsAt) {
  NodeRows rows{std::vector<std::uint32_t>(mesh.points.size() + 1)};
  rows.items = gatherOverNodes<std::int32_t>(mesh.points.size(), [&](std::size_t node, auto& list) {
    const std::ptrdiff_t first = std::ssize(list);
    for (const std::int32_t element : elementsAt[node]) {
      for (const std::int32_t other : mesh.elements[static_cast<std::size_t>(element)].corners()) {
        if (static_cast<std::size_t>(other) == node) continue;
        const auto place = std::lower_bound(list.begin() + first, list.end(), other);
        if (place == list.end() || *place != other) list.insert(place, other);
      }
    }
    rows.starts[node + 1] = static_cast<std::uint32_t>(std::ssize(list) - first);
  });
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
  return rows;
}

std::vector<BoundaryFace> boundaryOf(const Mesh& mesh, const NodeRows& elementsAt) {
  return gatherOverNodes<BoundaryFace>(mesh.points.size(), [&](std::size_t node, auto& list) {
    static thread_local std::vector<FaceAtNode> faces;
    findFacesLedBy(static_cast<std::int32_t>(node), mesh, elementsAt[node], faces);
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const FaceAtNode& face = faces[i];
      if ((i > 0 && faces[i - 1].key() == face.key()) ||
          (i + 1 < faces.size() && faces[i + 1].key() == face.key()))
        continue;
      Element triangle{{static_cast<std::int32_t>(node), face.second, face.third, -1}};
      const glm::dvec3 inwards =
          vectorOf(mesh.points[static_cast<std::size_t>(face.opposite)]) - vectorOf(mesh.points[node]);
      if (glm::dot(areaVectorOf(mesh, triangle), inwards) > 0) turnOver(triangle);
      list.push_back({triangle, face.element});
    }
  });
}

std::vector<std::int32_t> connectedPiecesOf(const Mesh& mesh) {
  std::vector<std::int32_t> parents(mesh.points.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto parentOf = [&](std::int32_t node) -> std::int32_t& {
    return parents[static_cast<std::size_t>(node)];
  };
  const auto rootOf = [&](std::int32_t node) {
    while (parentOf(node) != node) node = parentOf(node) = parentOf(parentOf(node));
    return node;
  };
  for (const Element& element : mesh.elements) {
    for (const std::int32_t node : element.corners().subspan(1)) {
      const auto [low, high] = std::minmax({rootOf(element.nodes[0]), rootOf(node)});
      parentOf(high) = low;
    }
  }
  for (std::int32_t& parent : parents) parent = rootOf(parent);
  return parents;
}

std::vector<std::int32_t> firstAtSamePlace(const std::vector<Point>& points) {
  const auto placeOf = [&](std::size_t node) {
    return std::tie(points[node].x, points[node].y, points[node].z);
  };
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, placeOf);
  std::vector<std::int32_t> firsts(points.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const bool repeats = rank > 0 && placeOf(order[rank]) == placeOf(order[rank - 1]);
    firsts[order[rank]] = repeats ? firsts[order[rank - 1]] : static_cast<std::int32_t>(order[rank]);
  }
  return firsts;
}

void orientTriangles(Mesh& mesh) {
  if (std::ranges::count(mesh.elements, 3U, &Element::size) == 0) return;
  const NodeRows elementsAt = elementsOfNodes(mesh);
  std::vector<bool> isDone(mesh.elements.size());
  for (std::size_t first = 0; first < mesh.elements.size(); ++first) {
    if (isDone[first] || mesh.elements[first].size() != 3) continue;
    const std::vector<std::size_t> piece = spreadOrientation(mesh, elementsAt, first, isDone);
    if (!facesInwards(mesh, piece)) continue;
    for (const std::size_t element : piece) turnOver(mesh.elements[element]);
  }
}

Bounds boundsOf(const Mesh& mesh) {
  Bounds bounds;
  for (const Element& element : mesh.elements) {
    for (const std::int32_t node : element.corners()) bounds.add(mesh.points[static_cast<std::size_t>(node)]);
  }
  return bounds;
}

}  // namespace rotorlab
