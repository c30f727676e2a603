#include "app/render/solid/mesh_camera.h"

#include "app/render/solid/mesh_skin.h"
#include "core/mesh/element_shape.h"
#include "core/mesh/indexed_mesh.h"

namespace rotorlab {
namespace {

/// The stretch of a ray between two distances.
struct RayStretch {
  glm::dvec3 start{0};
  glm::dvec3 along{0};
  double near = -HUGE_VAL;
  double far = HUGE_VAL;

  bool isEmpty() const { return !(near <= far); }
  glm::dvec3 at(double distance) const { return start + distance * along; }

  /// Keeps the part where value + slope * distance is not negative.
  void keepWhere(double value, double slope) {
    if (slope > 0) near = std::max(near, -value / slope);
    if (slope < 0) far = std::min(far, -value / slope);
    if (slope == 0 && value < 0) far = -HUGE_VAL;
  }
  void keepIn(const Bounds& box) {
    for (int axis = 0; axis < 3; ++axis) {
      keepWhere(start[axis] - vectorOf(box.low)[axis], along[axis]);
      keepWhere(vectorOf(box.high)[axis] - start[axis], -along[axis]);
    }
  }
  void keepNear(glm::dvec3 point, glm::dvec3 normal, double reach) {
    keepWhere(reach + glm::dot(start - point, normal), glm::dot(along, normal));
    keepWhere(reach - glm::dot(start - point, normal), -glm::dot(along, normal));
  }
};

/// `reach` is the radius of a line.
RayStretch partIn(RayStretch ray, const Mesh& mesh, const Element& element, double reach) {
  const ElementShape shape(mesh, element);
  const std::array<double, 4> weights = shape.weightsAt(ray.start);
  for (std::size_t corner = 0; corner < element.size(); ++corner)
    ray.keepWhere(weights[corner] + 1e-6, glm::dot(shape.gradients[corner], ray.along));
  if (element.size() == 3)
    ray.keepNear(shape.first, glm::normalize(areaVectorOf(mesh, element)), 0.01 * reach);
  if (element.size() == 2) {
    for (const glm::dvec3 side : sidesOf(cornerOf(mesh, element, 1) - shape.first))
      ray.keepNear(shape.first, side, reach);
  }
  return ray;
}

}  // namespace

std::optional<MeshCamera::Hit> MeshCamera::hitAt(Pixel pixel) const {
  const IndexedMesh& mesh = *solid().mesh;
  // A line is easier to hit than it looks.
  const double reach = std::max(tubeRadiusOf(solid()), 4 / pixelsPerUnit());
  const RayStretch whole{vectorOf(grid().origin) + rayStart(pixel) * grid().spacing,
                         -glm::transpose(rotation())[2]};
  std::vector<RayStretch> stretches;
  for (const Plane plane : isInside() ? planesToClick() : std::vector<Plane>()) {
    glm::dvec3 normal(0);
    normal[plane.axis] = 1;
    stretches.emplace_back(whole).keepNear(vectorOf(grid().origin) + normal * (plane.layer * grid().spacing),
                                           normal, grid().spacing / 2);
  }
  if (!isInside()) {
    const HalfSpace half = kept();
    stretches.emplace_back(whole).keepWhere(
        grid().spacing / 2 - half.heightOf(whole.start - vectorOf(grid().origin)),
        -glm::dot(whole.along, half.outwards));
  }
  std::optional<Hit> first;
  for (RayStretch& ray : stretches) {
    const auto meets = [&](const Bounds& box) {
      if (first) ray.far = std::min(ray.far, first->distance);
      RayStretch part = ray;
      part.keepIn(box.widenedBy(reach));
      return !part.isEmpty();
    };
    mesh.forEachElementNear(meets, [&](std::size_t index) {
      if (solid().materials[index] == Solid::Material::Outside) return;
      const Element& element = mesh.elements[index];
      const RayStretch part = partIn(ray, mesh, element, reach);
      if (part.isEmpty() || (first && part.near >= first->distance)) return;
      first = {part.near, std::ranges::min(element.corners(), {}, [&](std::int32_t node) {
                 return glm::distance(vectorOf(mesh.points[static_cast<std::size_t>(node)]),
                                      ray.at(part.near));
               })};
    });
  }
  return first;
}

std::optional<NodeIndex> MeshCamera::nodeAt(Pixel pixel) const {
  const std::optional<Hit> hit = hitAt(pixel);
  return hit ? std::optional(NodeIndex{hit->node}) : std::nullopt;
}

Point MeshCamera::placeOf(NodeIndex node) const {
  return tidied(solid().mesh->points.at(static_cast<std::size_t>(node.x)));
}

std::string MeshCamera::readout(NodeIndex node, const Frame& frame) const {
  return readoutAt(grid(), placeOf(node), frame.field->at(static_cast<std::size_t>(node.x)), frame.info);
}

double MeshCamera::depthOf(Point point) const {
  const Pixel pixel = pixelOf(point);
  const std::optional<Hit> hit = hitAt(pixel);
  return hit ? glm::distance(rayStart(pixel) * grid().spacing, fromOrigin(point)) - hit->distance : -1;
}

bool MeshCamera::hides(Point point) const {
  return isCutAway(point) || (view().look != View::Look::Through && depthOf(point) > 0.04 * solid().radius);
}

}  // namespace rotorlab
