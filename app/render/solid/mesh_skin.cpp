#include "app/render/solid/mesh_skin.h"

#include <unordered_set>

#include "core/mesh/element_shape.h"
#include "core/mesh/indexed_mesh.h"

namespace rotorlab {
namespace {

using Vertex = SolidMesh::Vertex;

/// The side of a plane that stays, in the solid's space.
struct HalfSpace {
  glm::vec3 outwards{0};  ///< Zero if everything stays.
  float offset = 1;

  float heightOf(glm::vec3 place) const { return glm::dot(place, outwards) - offset; }
};

HalfSpace halfSpaceAt(const Grid& box, Plane plane, float sign) {
  // A plane at the very end of the box must still meet the mesh, and one through a layer of nodes must miss
  // them.
  const float layer = std::clamp(static_cast<float>(plane.layer) + 0.01F, 0.01F,
                                 static_cast<float>(lastNodeOf(box)[plane.axis]) - 0.01F);
  HalfSpace half{.offset = sign * layer * static_cast<float>(box.spacing)};
  half.outwards[plane.axis] = sign;
  return half;
}

HalfSpace halfSpaceOf(const Grid& box, const VoxelRange& visible) {
  for (int axis = 0; axis < 3; ++axis) {
    if (visible.high[axis] < lastNodeOf(box)[axis]) return halfSpaceAt(box, {axis, visible.high[axis]}, 1);
    if (visible.low[axis] > 0) return halfSpaceAt(box, {axis, visible.low[axis]}, -1);
  }
  return {};
}

class SkinMaker {
 public:
  SkinMaker(const Grid& box, const Solid& solid)
      : solid_(&solid), mesh_(solid.mesh.get()), origin_(vectorOf(box.origin)) {}

  SolidMesh take() { return std::move(skin_); }

  void addSurfaces(const HalfSpace& kept) {
    normals_.resize(mesh_->points.size());
    shared_.assign(mesh_->points.size(), -1);
    forEachFace([&](const Element& triangle, std::size_t /*element*/) {
      for (std::size_t corner = 0; corner < 3; ++corner)
        normals_[triangle.node(corner)] += areaVectorOf(*mesh_, triangle);
    });
    forEachFace([&](const Element& triangle, std::size_t element) { addFace(triangle, element, kept); });
    for (std::size_t element = 0; element < mesh_->elements.size(); ++element) {
      if (mesh_->elements[element].size() == 2 && solid_->materials[element] != Solid::Material::Outside)
        addTube(element, kept);
    }
  }

  void addCut(const HalfSpace& plane) {
    const auto meets = [&](const Bounds& box) {
      return plane.heightOf(vectorOf(box.low) - origin_) * plane.heightOf(vectorOf(box.high) - origin_) <= 0;
    };
    mesh_->forEachElementNear(meets, [&](std::size_t element) {
      if (mesh_->elements[element].size() == 4) addCutThrough(element, plane);
    });
  }

 private:
  template <typename Visit>
  void forEachFace(const Visit& visit) {
    for (const BoundaryFace& face : mesh_->boundary())
      visit(face.triangle, static_cast<std::size_t>(face.element));
    for (std::size_t element = 0; element < mesh_->elements.size(); ++element) {
      if (mesh_->elements[element].size() != 3) continue;
      skin_.isTwoSided = true;
      visit(mesh_->elements[element], element);
    }
  }

  Vertex vertexAt(std::int32_t node, std::size_t element, glm::vec3 normal) const {
    return {vectorOf(mesh_->points[static_cast<std::size_t>(node)]) - origin_, normal,
            static_cast<float>(solid_->materials[element]), node};
  }

  static Vertex crossingOf(const Vertex& from, const Vertex& to, const HalfSpace& plane) {
    const float share =
        plane.heightOf(from.position) / (plane.heightOf(from.position) - plane.heightOf(to.position));
    return {glm::mix(from.position, to.position, share),
            glm::mix(from.normal, to.normal, share),
            from.material,
            from.valueIndex,
            to.valueIndex,
            share};
  }

  void addPolygon(std::span<const Vertex> corners) {
    const auto first = static_cast<std::uint32_t>(skin_.vertices.size());
    skin_.vertices.insert(skin_.vertices.end(), corners.begin(), corners.end());
    for (std::uint32_t i = 2; i < corners.size(); ++i)
      skin_.corners.insert(skin_.corners.end(), {first, first + i - 1, first + i});
  }

  /// The light is smooth over a face's corners, except at a crease.
  void addFace(const Element& triangle, std::size_t element, const HalfSpace& kept) {
    constexpr float creaseCosine = 0.8F;
    const glm::vec3 flat = glm::normalize(areaVectorOf(*mesh_, triangle));
    std::array<Vertex, 3> corners{};
    std::array<bool, 3> isSmooth{};
    int inside = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const glm::vec3 mean = glm::normalize(normals_[triangle.node(i)]);
      isSmooth[i] = glm::dot(mean, flat) > creaseCosine;
      corners[i] = vertexAt(triangle.nodes[i], element, isSmooth[i] ? mean : flat);
      inside += kept.heightOf(corners[i].position) <= 0 ? 1 : 0;
    }
    if (inside < 3) {
      addClipped(corners, kept);
      return;
    }
    for (std::size_t i = 0; i < 3; ++i) {
      std::int32_t& known = shared_[triangle.node(i)];
      const bool isShared = isSmooth[i] && known >= 0 &&
                            skin_.vertices[static_cast<std::size_t>(known)].material == corners[i].material;
      if (!isShared) skin_.vertices.push_back(corners[i]);
      const auto last = static_cast<std::int32_t>(skin_.vertices.size()) - 1;
      skin_.corners.push_back(static_cast<std::uint32_t>(isShared ? known : last));
      if (isSmooth[i] && !isShared) known = last;
    }
    addFibre((corners[0].position + corners[1].position + corners[2].position) / 3.0F, flat, element);
  }

  void addClipped(const std::array<Vertex, 3>& corners, const HalfSpace& kept) {
    std::vector<Vertex> polygon;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vertex& next = corners[(i + 1) % 3];
      const bool stays = kept.heightOf(corners[i].position) <= 0;
      if (stays) polygon.push_back(corners[i]);
      if (stays != (kept.heightOf(next.position) <= 0)) polygon.push_back(crossingOf(corners[i], next, kept));
    }
    addPolygon(polygon);
  }

  void addCutThrough(std::size_t element, const HalfSpace& plane) {
    std::array<Vertex, 4> corners{};
    for (std::size_t i = 0; i < 4; ++i)
      corners[i] = vertexAt(mesh_->elements[element].nodes[i], element, plane.outwards);
    const auto below = static_cast<std::size_t>(
        std::ranges::partition(corners,
                               [&](const Vertex& corner) { return plane.heightOf(corner.position) <= 0; })
            .begin() -
        corners.begin());
    if (below % 4 == 0) return;
    std::vector<Vertex> polygon;
    for (std::size_t from = 0; from < below; ++from) {
      for (std::size_t to = below; to < 4; ++to)
        polygon.push_back(crossingOf(corners[from], corners[to], plane));
    }
    if (below == 2) std::swap(polygon[2], polygon[3]);
    if (glm::dot(glm::cross(polygon[2].position - polygon[0].position,
                            polygon.back().position - polygon[1].position),
                 plane.outwards) < 0)
      std::ranges::reverse(polygon);
    addPolygon(polygon);
    addFibre(polygon[0].position, plane.outwards, element);
  }

  void addTube(std::size_t element, const HalfSpace& kept) {
    const Element& line = mesh_->elements[element];
    if (kept.heightOf(centreOf(*mesh_, line) - origin_) > 0) return;
    const auto [right, up] = sidesOf(cornerOf(*mesh_, line, 1) - cornerOf(*mesh_, line, 0));
    const std::array<glm::vec3, 5> round = {right, up, -right, -up, right};
    const auto on = [&](std::size_t end, std::size_t side) {
      Vertex vertex = vertexAt(line.nodes[end], element, round[side]);
      vertex.position += static_cast<float>(tubeRadiusOf(*solid_)) * round[side];
      return vertex;
    };
    for (std::size_t side = 0; side < 4; ++side)
      addPolygon(std::array{on(0, side), on(0, side + 1), on(1, side + 1), on(1, side)});
  }

  /// One stroke for each side of the surface in each cube of a coarse lattice, near the cube's middle.
  void addFibre(glm::vec3 place, glm::vec3 normal, std::size_t element) {
    const auto gap = static_cast<float>(solid_->radius / 13);
    const glm::vec3 offset = glm::fract(place / gap) - 0.5F;
    if (glm::length(offset - glm::dot(offset, normal) * normal) > 0.35F) return;
    const glm::u64vec3 cube(glm::max(place / gap, 0.0F));
    if (!stroked_
             .insert(cube.x << 42 | cube.y << 22 | cube.z << 2 |
                     (glm::dot(normal, glm::vec3(0.6, 0.5, 0.62)) > 0 ? 1 : 0))
             .second)
      return;
    const Direction& fibre = (*solid_->fibres)[element];
    const glm::vec3 direction(fibre[0], fibre[1], fibre[2]);
    const glm::vec3 half = 0.4F * gap * (direction - glm::dot(direction, normal) * normal);
    for (const float side : {1.0F, -1.0F}) {
      if (side < 0 && mesh_->elements[element].size() == 4) continue;
      for (const glm::vec3 end : {place - half, place + half}) {
        const glm::vec3 lifted = end + side * 0.08F * gap * normal;
        skin_.fibres.insert(skin_.fibres.end(), {lifted.x, lifted.y, lifted.z});
      }
    }
  }

  const Solid* solid_;
  const IndexedMesh* mesh_;
  glm::dvec3 origin_;
  SolidMesh skin_;
  std::vector<glm::vec3> normals_;
  std::vector<std::int32_t> shared_;  ///< By node, the vertex that its smooth faces use.
  std::unordered_set<std::uint64_t> stroked_;
};

}  // namespace

std::array<glm::dvec3, 2> sidesOf(glm::dvec3 direction) {
  direction = glm::normalize(direction);
  const glm::dvec3 first = glm::normalize(
      glm::cross(direction, std::abs(direction.x) < 0.7 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
  return {first, glm::cross(direction, first)};
}

SolidMesh skinOfMesh(const Grid& box, const Solid& solid, const VoxelRange& visible) {
  const HalfSpace kept = halfSpaceOf(box, visible);
  SkinMaker maker(box, solid);
  maker.addSurfaces(kept);
  if (kept.outwards != glm::vec3(0)) maker.addCut(kept);
  return maker.take();
}

SolidMesh slicesOfMesh(const Grid& box, const Solid& solid, const std::vector<Plane>& planes) {
  SkinMaker maker(box, solid);
  for (const Plane plane : planes) maker.addCut(halfSpaceAt(box, plane, 1));
  return maker.take();
}

}  // namespace rotorlab
