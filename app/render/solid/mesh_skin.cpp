#include "app/render/solid/mesh_skin.h"

#include "app/render/solid/cut_face.h"
#include "core/mesh/element_shape.h"
#include "core/mesh/indexed_mesh.h"

namespace rotorlab {
namespace {

using Vertex = SolidMesh::Vertex;

class SkinMaker {
 public:
  SkinMaker(const Grid& box, const Solid& solid)
      : solid_(&solid), mesh_(solid.mesh.get()), origin_(vectorOf(box.origin)), strokes_(solid) {}

  SolidMesh surfaces() {
    normals_.resize(mesh_->points.size());
    shared_.assign(mesh_->points.size(), -1);
    forEachFace([&](const Element& triangle, std::size_t /*element*/) {
      for (std::size_t corner = 0; corner < 3; ++corner)
        normals_[triangle.node(corner)] += areaVectorOf(*mesh_, triangle);
    });
    forEachFace([&](const Element& triangle, std::size_t element) { addFace(triangle, element); });
    for (std::size_t element = 0; element < mesh_->elements.size(); ++element) {
      if (mesh_->elements[element].size() == 2 && solid_->materials[element] != Solid::Material::Outside)
        addTube(element);
    }
    return std::move(skin_);
  }

  SolidMesh faceOf(const HalfSpace& plane) const {
    CutFace face(plane, *solid_);
    const auto meets = [&](const Bounds& box) {
      return 2 * std::abs(plane.heightOf(vectorOf(box.middle()) - origin_)) <=
             glm::dot(vectorOf(box.sides()), glm::abs(plane.outwards));
    };
    mesh_->forEachElementNear(meets, [&](std::size_t element) {
      if (mesh_->elements[element].size() != 4) return;
      std::array<Vertex, 4> corners{};
      for (std::size_t i = 0; i < 4; ++i)
        corners[i] = vertexAt(mesh_->elements[element].nodes[i], element, plane.outwards);
      if (face.meets(corners)) face.add(corners, element);
    });
    return face.take();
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
            sharesOf(solid_->materials[element]), node};
  }

  void addPolygon(std::span<const Vertex> corners) {
    const auto first = static_cast<std::uint32_t>(skin_.vertices.size());
    skin_.vertices.insert(skin_.vertices.end(), corners.begin(), corners.end());
    for (std::uint32_t i = 2; i < corners.size(); ++i)
      skin_.corners.insert(skin_.corners.end(), {first, first + i - 1, first + i});
  }

  /// The light is smooth over a face's corners, except at a crease.
  void addFace(const Element& triangle, std::size_t element) {
    constexpr float creaseCosine = 0.8F;
    const glm::vec3 flat = glm::normalize(areaVectorOf(*mesh_, triangle));
    std::array<Vertex, 3> corners{};
    std::array<bool, 3> isSmooth{};
    for (std::size_t i = 0; i < 3; ++i) {
      const glm::vec3 mean = glm::normalize(normals_[triangle.node(i)]);
      isSmooth[i] = glm::dot(mean, flat) > creaseCosine;
      corners[i] = vertexAt(triangle.nodes[i], element, isSmooth[i] ? mean : flat);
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
    strokes_.offer(skin_, (corners[0].position + corners[1].position + corners[2].position) / 3.0F, flat,
                   element, mesh_->elements[element].size() == 3);
  }

  void addTube(std::size_t element) {
    const Element& line = mesh_->elements[element];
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

  const Solid* solid_;
  const IndexedMesh* mesh_;
  glm::dvec3 origin_;
  FibreStrokes strokes_;
  SolidMesh skin_;
  std::vector<glm::vec3> normals_;
  std::vector<std::int32_t> shared_;  ///< By node, the vertex that its smooth faces use.
};

}  // namespace

SolidMesh skinOfMesh(const Grid& box, const Solid& solid) {
  return SkinMaker(box, solid).surfaces();
}

SolidMesh cutThroughMesh(const Grid& box, const Solid& solid, const HalfSpace& plane) {
  return SkinMaker(box, solid).faceOf(plane);
}

SolidMesh slicesOfMesh(const Grid& box, const Solid& solid, const std::vector<Plane>& planes) {
  SolidMesh all;
  for (const Plane plane : planes) {
    const SolidMesh one = cutThroughMesh(box, solid, halfSpaceBelow(plane, box));
    for (const std::uint32_t corner : one.corners)
      all.corners.push_back(corner + static_cast<std::uint32_t>(all.vertices.size()));
    all.vertices.insert(all.vertices.end(), one.vertices.begin(), one.vertices.end());
  }
  return all;
}

}  // namespace rotorlab
