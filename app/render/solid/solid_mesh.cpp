#include "app/render/solid/solid_mesh.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <unordered_map>

#include "app/render/solid/cut_face.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

struct Face {
  std::size_t voxel = 0;
  std::array<glm::ivec3, 4> corners{};  ///< Anticlockwise from outside.
  std::array<std::size_t, 4> nodes{};
  glm::ivec3 outwards{0};
  std::size_t side = 0;  ///< The direction of `outwards`, from 0 to 5.
  bool isFlat = false;   ///< On a flat side of the grid.
};

Face faceOf(const Grid& grid, const Solid& solid, glm::ivec3 voxel, int axis, int side) {
  const glm::mat<3, 3, int> unit(1);
  const glm::ivec3 first = unit[(axis + (side > 0 ? 1 : 2)) % 3];
  const glm::ivec3 second = unit[(axis + (side > 0 ? 2 : 1)) % 3];
  const glm::ivec3 base = voxel + unit[axis] * std::max(side, 0);
  Face face{grid.nodeAt(voxel.x, voxel.y, voxel.z),
            {base, base + first, base + first + second, base + second},
            {},
            unit[axis] * side};
  std::ranges::transform(face.corners, face.nodes.begin(), [&](glm::ivec3 corner) {
    return static_cast<std::size_t>((*solid.valueIndices)[grid.nodeAt(corner.x, corner.y, corner.z)]);
  });
  return face;
}

bool isFilled(const Grid& grid, const Solid& solid, glm::ivec3 voxel) {
  return grid.contains(nodeOf(voxel)) && grid.contains(nodeOf(voxel + 1)) &&
         solid.materials[grid.nodeAt(nodeOf(voxel))] != Solid::Material::Outside;
}

std::vector<Face> facesOf(const Grid& grid, const Solid& solid, const std::array<bool, 6>& flatSides) {
  std::vector<Face> faces;
  forEachBetween(grid, glm::ivec3(0), lastNodeOf(grid) - 1, [&](glm::ivec3 voxel, std::size_t index) {
    for (int direction = 0; direction < 6 && solid.materials[index] != Solid::Material::Outside;
         ++direction) {
      const int axis = direction / 2;
      glm::ivec3 next = voxel;
      next[axis] += direction % 2 * 2 - 1;
      if (isFilled(grid, solid, next)) continue;
      faces.push_back(faceOf(grid, solid, voxel, axis, direction % 2 * 2 - 1));
      faces.back().side = static_cast<std::size_t>(direction);
      faces.back().isFlat =
          flatSides[faces.back().side] && (next[axis] < 0 || next[axis] == lastNodeOf(grid)[axis]);
    }
  });
  return faces;
}

/// The mean over the voxels round a node. An outline through these values cuts the corners of the staircase.
glm::vec2 materialAtNode(const Grid& grid, const Solid& solid, glm::ivec3 node) {
  glm::vec3 sum(0);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 voxel = node - cubeCorner(corner);
    if (isFilled(grid, solid, voxel))
      sum += glm::vec3(sharesOf(solid.materials[grid.nodeAt(nodeOf(voxel))]), 1);
  }
  return glm::vec2(sum) / sum.z;
}

/// Gives a voxel's corners their materials. Returns true for a speck, such as one voxel of fibrosis, which
/// the outline would miss and which is therefore drawn whole.
bool takeMaterials(std::span<SolidMesh::Vertex> vertices, std::span<const glm::ivec3> nodes, const Grid& grid,
                   const Solid& solid, std::size_t voxel) {
  const glm::vec2 own = sharesOf(solid.materials[voxel]);
  bool isSpeck = own != glm::vec2(0);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    vertices[i].material = materialAtNode(grid, solid, nodes[i]);
    isSpeck = isSpeck && glm::dot(vertices[i].material, own) < 0.49F;
  }
  for (std::size_t i = 0; i < nodes.size() && isSpeck; ++i) vertices[i].material = own;
  return isSpeck;
}

/// Each node of the faces takes the mean of its neighbours' values.
void average(const std::vector<Face>& faces, std::vector<glm::vec3>& values, std::vector<glm::vec4>& sums) {
  for (const Face& face : faces) {
    for (const std::size_t node : face.nodes) sums[node] = glm::vec4(0);
  }
  for (const Face& face : faces) {
    glm::vec4 sum(0);
    for (const std::size_t node : face.nodes) sum += glm::vec4(values[node], 1);
    for (const std::size_t node : face.nodes) sums[node] += sum;
  }
  for (const Face& face : faces) {
    for (const std::size_t node : face.nodes) values[node] = glm::vec3(sums[node]) / sums[node].w;
  }
}

}  // namespace

std::array<glm::dvec3, 2> sidesOf(glm::dvec3 direction) {
  direction = glm::normalize(direction);
  const glm::dvec3 first = glm::normalize(
      glm::cross(direction, std::abs(direction.x) < 0.7 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
  return {first, glm::cross(direction, first)};
}

SolidMesh slicesOf(const Grid& grid, const Solid& solid, const std::vector<Plane>& planes) {
  SolidMesh mesh;
  for (const Plane plane : planes) {
    glm::ivec3 low(0);
    glm::ivec3 high = lastNodeOf(grid) - 1;
    low[plane.axis] = high[plane.axis] = std::min(plane.layer, high[plane.axis]);
    std::unordered_map<std::size_t, std::uint32_t> known;
    forEachBetween(grid, low, high, [&](glm::ivec3 voxel, std::size_t index) {
      const auto material = static_cast<std::size_t>(solid.materials[index]);
      if (solid.materials[index] == Solid::Material::Outside) return;
      const Face face = faceOf(grid, solid, voxel, plane.axis, plane.layer > voxel[plane.axis] ? 1 : -1);
      for (const std::size_t i : {0U, 1U, 2U, 0U, 2U, 3U}) {
        const auto [entry, isNew] =
            known.try_emplace(face.nodes[i] * 4 + material, static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh.corners.push_back(entry->second);
        if (!isNew) continue;
        mesh.vertices.push_back({static_cast<float>(grid.spacing) * glm::vec3(face.corners[i]), face.outwards,
                                 sharesOf(solid.materials[index]), static_cast<std::int32_t>(face.nodes[i])});
      }
    });
  }
  return mesh;
}

SolidSkin::SolidSkin(Grid grid, const Solid& solid) : grid_(std::move(grid)) {
  constexpr int rounds = 8;
  const glm::ivec3 last = glm::ivec3(grid_.nx, grid_.ny, grid_.nz) - 1;
  // A round body touches the sides of the grid too, but only with a few voxels.
  constexpr double leastFlatShare = 0.25;
  flatSides_.fill(true);
  std::array<double, 6> covered{};
  for (const Face& face : facesOf(grid_, solid, flatSides_)) {
    if (face.isFlat)
      covered[face.side] += last[static_cast<int>(face.side / 2)] / (1.0 * last.x * last.y * last.z);
  }
  std::ranges::transform(covered, flatSides_.begin(), [](double share) { return share >= leastFlatShare; });
  std::vector<Face> curved = facesOf(grid_, solid, flatSides_);
  std::erase_if(curved, [](const Face& face) { return face.isFlat; });
  if (curved.empty()) return;
  const auto nodes = static_cast<std::size_t>(std::ranges::max(*solid.valueIndices)) + 1;
  positions_.resize(nodes);
  normals_.resize(nodes);
  std::vector<glm::vec4> sums(nodes);
  for (const Face& face : curved) {
    for (std::size_t i = 0; i < 4; ++i) {
      positions_[face.nodes[i]] = face.corners[i];
      normals_[face.nodes[i]] += face.outwards;
    }
  }
  for (int round = 0; round < rounds; ++round) {
    average(curved, positions_, sums);
    average(curved, normals_, sums);
    // No node leaves the half voxel round it, nor a face of the grid.
    for (const Face& face : curved) {
      for (std::size_t i = 0; i < 4; ++i) {
        const glm::vec3 play = 0.5F * glm::vec3(glm::notEqual(face.corners[i] % last, glm::ivec3(0)));
        positions_[face.nodes[i]] = glm::clamp(positions_[face.nodes[i]], glm::vec3(face.corners[i]) - play,
                                               glm::vec3(face.corners[i]) + play);
      }
    }
  }
}

glm::vec3 SolidSkin::positionOf(glm::ivec3 corner, std::size_t node) const {
  const bool isRounded = !normals_.empty() && normals_[node] != glm::vec3(0);
  return static_cast<float>(grid_.spacing) * (isRounded ? positions_[node] : glm::vec3(corner));
}

/// The nodes of a staircase lie at different depths under the smooth surface, so a wave that comes up from
/// below would show the steps. Those that stand out therefore take some of the value of the node beneath.
void SolidSkin::readAtEvenDepth(SolidMesh::Vertex& vertex, glm::ivec3 corner, const Solid& solid) const {
  constexpr float depth = 0.4F;
  const glm::vec3 slope = glm::abs(vertex.normal);
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int own) { return slope[own]; });
  glm::ivec3 beneath = corner;
  beneath[axis] -= vertex.normal[axis] > 0 ? 1 : -1;
  if (!grid_.contains(nodeOf(beneath)) || (*solid.valueIndices)[grid_.nodeAt(nodeOf(beneath))] < 0) return;
  const float height =
      glm::dot(glm::vec3(corner) - positions_[static_cast<std::size_t>(vertex.valueIndex)], vertex.normal);
  vertex.otherIndex = (*solid.valueIndices)[grid_.nodeAt(nodeOf(beneath))];
  vertex.share = std::clamp((height + depth) / slope[axis], 0.0F, 1.0F);
}

SolidMesh SolidSkin::faceOfCut(const Solid& solid, const HalfSpace& kept) const {
  CutFace face(kept, solid);
  forEachBetween(grid_, glm::ivec3(0), lastNodeOf(grid_) - 1, [&](glm::ivec3 voxel, std::size_t index) {
    if (solid.materials[index] == Solid::Material::Outside ||
        std::abs(kept.heightOf((glm::dvec3(voxel) + 0.5) * grid_.spacing)) > 1.8 * grid_.spacing)
      return;
    std::array<glm::ivec3, 8> nodes{};
    std::array<SolidMesh::Vertex, 8> corners{};
    for (std::size_t i = 0; i < 8; ++i) {
      nodes[i] = voxel + cubeCorner(static_cast<int>(i));
      corners[i].valueIndex = (*solid.valueIndices)[grid_.nodeAt(nodeOf(nodes[i]))];
      corners[i].position = positionOf(nodes[i], static_cast<std::size_t>(corners[i].valueIndex));
    }
    if (!face.meets(corners)) return;
    takeMaterials(corners, nodes, grid_, solid, index);
    face.add(corners, index);
  });
  return face.take();
}

SolidMesh SolidSkin::meshOf(const Solid& solid) const {
  const auto spacing = static_cast<float>(grid_.spacing);
  const int fibreGap = std::max(2, static_cast<int>(solid.radius / grid_.spacing / 11));
  SolidMesh mesh;
  std::unordered_map<std::size_t, std::uint32_t> known;
  for (const Face& face : facesOf(grid_, solid, flatSides_)) {
    std::array<SolidMesh::Vertex, 4> vertices{};
    const bool isSpeck = takeMaterials(vertices, face.corners, grid_, solid, face.voxel);
    const std::size_t speck = isSpeck ? static_cast<std::size_t>(solid.materials[face.voxel]) : 0;
    const std::size_t look = face.isFlat ? 1 + face.side : 0;
    std::array<std::uint32_t, 4> corners{};
    for (std::size_t i = 0; i < 4; ++i) {
      const std::size_t node = face.nodes[i];
      const auto [entry, isNew] =
          known.try_emplace((node * 8 + look) * 4 + speck, static_cast<std::uint32_t>(mesh.vertices.size()));
      corners[i] = entry->second;
      if (!isNew) continue;
      const bool isRounded = !face.isFlat && normals_[node] != glm::vec3(0);
      mesh.vertices.push_back({positionOf(face.corners[i], node),
                               isRounded ? glm::normalize(normals_[node]) : glm::vec3(face.outwards),
                               vertices[i].material, static_cast<std::int32_t>(node)});
      if (isRounded) readAtEvenDepth(mesh.vertices.back(), face.corners[i], solid);
    }
    mesh.corners.insert(mesh.corners.end(),
                        {corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]});

    // One stroke for every few nodes across the face, on faces that look the way the surface does.
    const SolidMesh::Vertex& anchor = mesh.vertices[corners[0]];
    const glm::ivec3 across = (face.corners[0] + fibreGap / 2) % fibreGap * (1 - glm::abs(face.outwards));
    const glm::vec3 slope = glm::abs(anchor.normal);
    if (!solid.fibres || across != glm::ivec3(0) ||
        glm::dot(anchor.normal, glm::vec3(face.outwards)) < std::max({slope.x, slope.y, slope.z}))
      continue;
    const Direction& fibres = (*solid.fibres)[face.voxel];
    const glm::vec3 direction(fibres[0], fibres[1], fibres[2]);
    const glm::vec3 half = 0.4F * static_cast<float>(fibreGap) * spacing *
                           (direction - glm::dot(direction, anchor.normal) * anchor.normal);
    for (const glm::vec3 end : {anchor.position - half, anchor.position + half}) {
      const glm::vec3 lifted = end + 0.4F * spacing * anchor.normal;
      mesh.fibres.insert(mesh.fibres.end(), {lifted.x, lifted.y, lifted.z});
    }
  }
  return mesh;
}

}  // namespace rotorlab
