#include "app/render/solid/cut_face.h"

#include <algorithm>
#include <bit>

namespace rotorlab {

void FibreStrokes::offer(SolidMesh& mesh, glm::vec3 place, glm::vec3 normal, std::size_t element,
                         bool isTwoSided) {
  if (!solid_->fibres || solid_->fibres->empty()) return;
  const auto gap = static_cast<float>(solid_->radius / 13);
  const glm::vec3 offset = glm::fract(place / gap) - 0.5F;
  if (glm::length(offset - glm::dot(offset, normal) * normal) > 0.35F) return;
  const glm::u64vec3 cube(glm::max(place / gap, 0.0F));
  const std::uint64_t facing = glm::dot(normal, glm::vec3(0.6, 0.5, 0.62)) > 0 ? 1 : 0;
  if (!stroked_.insert(cube.x << 42 | cube.y << 22 | cube.z << 2 | facing).second) return;
  const Direction& fibre = (*solid_->fibres)[element];
  const glm::vec3 direction(fibre[0], fibre[1], fibre[2]);
  const glm::vec3 half = 0.4F * gap * (direction - glm::dot(direction, normal) * normal);
  for (const float side : {1.0F, -1.0F}) {
    if (side < 0 && !isTwoSided) continue;
    for (const glm::vec3 end : {place - half, place + half}) {
      const glm::vec3 lifted = end + side * 0.08F * gap * normal;
      mesh.fibres.insert(mesh.fibres.end(), {lifted.x, lifted.y, lifted.z});
    }
  }
}

bool CutFace::meets(std::span<const SolidMesh::Vertex> corners) const {
  const auto staying = std::ranges::count_if(
      corners, [&](const auto& corner) { return plane_.heightOf(corner.position) <= 0; });
  return staying > 0 && staying < std::ssize(corners);
}

std::uint32_t CutFace::vertexBetween(const SolidMesh::Vertex& from, const SolidMesh::Vertex& to) {
  const double height = plane_.heightOf(from.position);
  const auto share = static_cast<float>(height / (height - plane_.heightOf(to.position)));
  const glm::vec2 material = glm::mix(from.material, to.material, share);
  const auto next = static_cast<std::uint32_t>(mesh_.vertices.size());
  const auto [entry, isNew] = onEdge_.try_emplace(std::int64_t{from.valueIndex} << 32 | to.valueIndex, next);
  if (!isNew && mesh_.vertices[entry->second].material == material) return entry->second;
  mesh_.vertices.push_back({glm::mix(from.position, to.position, share), plane_.outwards, material,
                            from.valueIndex, to.valueIndex, share});
  return next;
}

void CutFace::add(std::span<const SolidMesh::Vertex> corners, std::size_t element) {
  std::vector<std::uint32_t> polygon;
  glm::dvec3 sum(0);
  for (std::size_t from = 0; from < corners.size(); ++from) {
    for (std::size_t to = 0; to < corners.size(); ++to) {
      const bool isEdge = corners.size() == 4 || std::has_single_bit(from ^ to);
      if (!isEdge || plane_.heightOf(corners[from].position) > 0 ||
          plane_.heightOf(corners[to].position) <= 0)
        continue;
      sum += mesh_.vertices[polygon.emplace_back(vertexBetween(corners[from], corners[to]))].position;
    }
  }
  if (polygon.empty()) return;
  const glm::dvec3 middle = sum / static_cast<double>(polygon.size());
  const std::array<glm::dvec3, 2> sides = sidesOf(plane_.outwards);
  std::ranges::sort(polygon, {}, [&](std::uint32_t vertex) {
    const glm::dvec3 offset = glm::dvec3(mesh_.vertices[vertex].position) - middle;
    return std::atan2(glm::dot(offset, sides[1]), glm::dot(offset, sides[0]));
  });
  for (std::size_t i = 2; i < polygon.size(); ++i)
    mesh_.corners.insert(mesh_.corners.end(), {polygon[0], polygon[i - 1], polygon[i]});
  strokes_.offer(mesh_, middle, plane_.outwards, element, false);
}

}  // namespace rotorlab
