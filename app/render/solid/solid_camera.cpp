#include "app/render/solid/solid_camera.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "app/render/common/legend.h"
#include "core/geometry/vectors.h"
#include "core/simulation/named_views.h"

namespace rotorlab {
namespace {

glm::dmat3 rotationOf(const View& view) {
  const glm::dmat4 tilt = glm::rotate(glm::rotate(glm::dmat4(1), glm::radians(view.roll), {0, 0, 1}),
                                      glm::radians(view.pitch - 90), {1, 0, 0});
  return {glm::rotate(tilt, glm::radians(-view.yaw), {0, 0, 1})};
}

}  // namespace

HalfSpace halfSpaceBelow(Plane plane, const Grid& grid) {
  // A plane at the very end must still meet the solid, and one through a layer of nodes must miss them.
  HalfSpace half{.offset = grid.spacing *
                           std::clamp(plane.layer + 0.01, 0.01, lastNodeOf(grid)[plane.axis] - 0.01)};
  half.outwards[plane.axis] = 1;
  return half;
}

SolidCamera::SolidCamera(Grid grid, std::shared_ptr<const Solid> solid, View view, Size picture, double scale)
    : grid_(std::move(grid)),
      solid_(std::move(solid)),
      view_(std::move(view)),
      scale_(scale),
      frame_(roomIn(picture, scale, view_)),
      pixelsPerUnit_(view_.zoom *
                     std::min(frame_.size().x / (solid_->cylinderRadius > 0 ? 1.06 * solid_->cylinderRadius
                                                                            : solid_->radius),
                              frame_.size().y / solid_->radius) /
                     2),
      rotation_(rotationOf(view_)),
      middle_(frame_.middle() -
              (Pixel(view_.centre.x, view_.centre.y) - 0.5) * (2 * solid_->radius * pixelsPerUnit_)) {}

glm::dvec3 SolidCamera::extent() const {
  return (glm::dvec3(grid_.nx, grid_.ny, grid_.nz) - 1.0) * grid_.spacing;
}

glm::dvec3 SolidCamera::pivot() const {
  return extent() / 2.0 + (solid_->scenery ? vectorOf(solid_->scenery->shift) : glm::dvec3(0));
}

Pixel SolidCamera::pixelOf(glm::dvec3 place) const {
  return middle_ + Pixel(rotation_ * (place - pivot())) * pixelsPerUnit_;
}

glm::dmat4 SolidCamera::projection() const {
  const Pixel low = (frame_.low - middle_) / pixelsPerUnit_;
  const Pixel high = (frame_.high - middle_) / pixelsPerUnit_;
  const double depth = glm::length(extent());
  return glm::ortho(low.x, high.x, low.y, high.y, -depth, depth) *
         glm::translate(glm::dmat4(rotation_), -pivot());
}

Plane SolidCamera::planeAt(int axis, double share) const {
  return {axis, static_cast<int>(std::lround(share * lastNodeOf(grid_)[axis]))};
}

std::vector<Plane> SolidCamera::planes() const {
  std::vector<Plane> result;
  for (std::size_t axis = 0; isInside() && axis < 3; ++axis) {
    if (view_.showsSlice[axis]) result.push_back(planeAt(static_cast<int>(axis), view_.sliceAt[axis]));
  }
  if (!isInside() && view_.cutAxis >= 0 && view_.cutAxis != View::obliqueCut)
    result.push_back(planeAt(view_.cutAxis, view_.cutAt));
  return result;
}

HalfSpace SolidCamera::kept() const {
  if (view_.cutAxis < 0 || isInside()) return {};
  HalfSpace half;
  if (view_.cutAxis == View::obliqueCut) {
    const Point normal = directionFromAngles(view_.cutYaw, view_.cutPitch);
    const auto [least, greatest] = reachAlong(grid_, normal);
    half = {vectorOf(normal), std::lerp(least, greatest, view_.cutAt)};
  } else {
    half = halfSpaceBelow(planes()[0], grid_);
  }
  return (rotation_ * half.outwards).z > 0 ? half : HalfSpace{-half.outwards, -half.offset};
}

std::array<Pixel, 4> SolidCamera::outlineOf(Plane plane) const {
  const double margin = isInside() ? 0 : 0.04 * solid_->radius;
  const int axis = plane.axis;
  const auto corner = [&](bool first, bool second) {
    glm::dvec3 place(-margin);
    place[axis] = plane.layer * grid_.spacing;
    if (first) place[(axis + 1) % 3] = extent()[(axis + 1) % 3] + margin;
    if (second) place[(axis + 2) % 3] = extent()[(axis + 2) % 3] + margin;
    return pixelOf(place);
  };
  return {corner(false, false), corner(true, false), corner(true, true), corner(false, true)};
}

/// The drag handles. A cut has one at each corner. Three slices would have too many, so each slice has only
/// one, on the rim of the picture.
std::vector<Pixel> SolidCamera::handlesOf(Plane plane) const {
  const std::array<Pixel, 4> corners = outlineOf(plane);
  if (!isInside()) return {corners.begin(), corners.end()};
  return {std::ranges::min(corners, {}, [&](Pixel corner) { return plane.axis == 2 ? corner.x : corner.y; })};
}

std::optional<Plane> SolidCamera::planeHeldAt(Pixel pixel) const {
  for (const Plane plane : planes()) {
    for (const Pixel handle : handlesOf(plane)) {
      if (view_.showsMarks && glm::distance(handle, pixel) < 12 * scale_) return plane;
    }
  }
  return std::nullopt;
}

/// A press anywhere on the colour bar takes the nearest level.
std::optional<std::size_t> SolidCamera::levelHeldAt(Pixel pixel) const {
  const Box bar = colourBarBox(frame_, scale_);
  if (view_.shownLevels().empty() || !Box{bar.low - 10 * scale_, bar.high + 10 * scale_}.contains(pixel))
    return std::nullopt;
  const double share = (pixel.y - bar.low.y) / bar.size().y;
  const std::span levels = std::span(view_.levels).first(view_.levelCount);
  return std::ranges::min_element(levels, {}, [share](double level) { return std::abs(level - share); }) -
         levels.begin();
}

bool SolidCamera::hasHandleAt(Pixel pixel) const {
  return planeHeldAt(pixel) || levelHeldAt(pixel);
}

glm::dvec3 SolidCamera::rayStart(Pixel pixel) const {
  const glm::dvec3 seen((pixel - middle_) / pixelsPerUnit_,
                        glm::length(extent()) / 2 + glm::distance(pivot(), extent() / 2.0));
  return (glm::transpose(rotation_) * seen + pivot()) / grid_.spacing;
}

std::optional<glm::dvec3> SolidCamera::hitOnPlanes(Pixel pixel, const std::vector<Plane>& planes) const {
  const glm::dvec3 start = rayStart(pixel);
  const glm::dvec3 along = -glm::transpose(rotation_)[2];
  std::optional<glm::dvec3> nearest;
  double least = HUGE_VAL;
  for (const Plane plane : planes) {
    const double distance = (plane.layer - start[plane.axis]) / along[plane.axis];
    if (!(std::abs(distance) < 1e6) || distance >= least) continue;
    const NodeIndex node = nodeOf(glm::round(start + distance * along));
    if (!grid_.contains(node) || (*solid_->valueIndices)[grid_.nodeAt(node)] < 0) continue;
    least = distance;
    nearest = start + distance * along;
  }
  return nearest;
}

/// In nodes. The ray goes from voxel face to voxel face.
std::optional<glm::dvec3> SolidCamera::firstHit(Pixel pixel) const {
  if (isInside()) return hitOnPlanes(pixel, planes());
  const double reach = glm::length(extent()) / 2 + glm::distance(pivot(), extent() / 2.0);
  const glm::dvec3 start = rayStart(pixel);
  const glm::dvec3 along = -glm::transpose(rotation_)[2];
  const HalfSpace half = kept();
  const double toCut =
      half.cuts() ? half.heightOf(start * grid_.spacing) / std::max(-glm::dot(along, half.outwards), 1e-9)
                  : 0;
  for (double travelled = std::max(0.0, toCut / grid_.spacing); travelled < 2 * reach / grid_.spacing;) {
    const glm::dvec3 place = start + along * travelled;
    const glm::ivec3 voxel(glm::floor(place));
    if (grid_.contains(nodeOf(voxel)) && grid_.contains(nodeOf(voxel + 1)) &&
        solid_->materials[grid_.nodeAt(voxel.x, voxel.y, voxel.z)] != Solid::Material::Outside)
      return place;
    const glm::dvec3 toFaces =
        glm::abs(glm::floor(place) + glm::step(0.0, along) - place) / glm::max(glm::abs(along), 1e-12);
    travelled += std::max(std::min({toFaces.x, toFaces.y, toFaces.z}), 1e-3) + 1e-6;
  }
  return std::nullopt;
}

std::vector<Plane> SolidCamera::planesToClick() const {
  const int facing = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(rotation_[axis].z); });
  return planes().empty() ? std::vector{planeAt(facing, 0.5)} : planes();
}

/// When the walls are seen through, a click on a wire means the wire.
std::optional<NodeIndex> SolidCamera::nodeOfWireAt(Pixel pixel) const {
  if (view_.look != View::Look::Through || !solid_->scenery || solid_->scenery->wires.empty())
    return std::nullopt;
  const auto miss = [&](const Scenery::Wire& wire) {
    // Among the many thin ones, a thick one is meant.
    return isCutAway(wire.to) ? HUGE_VAL
                              : glm::distance(pixelOf(wire.to), pixel) - 2 * wire.width * pixelsPerUnit_;
  };
  const Scenery::Wire wire = std::ranges::min(solid_->scenery->wires, {}, miss);
  if (miss(wire) > 3 * scale_) return std::nullopt;
  const glm::dvec3 place = fromOrigin(wire.to) / grid_.spacing;
  const double reach = 2 + 2 / grid_.spacing;
  std::optional<NodeIndex> nearest;
  forEachBetween(
      grid_, glm::ivec3(place - reach), glm::ivec3(place + reach), [&](glm::ivec3 node, std::size_t index) {
        if ((*solid_->valueIndices)[index] >= 0 &&
            (!nearest ||
             glm::distance(glm::dvec3(node), place) < glm::distance(glm::dvec3(vectorOf(*nearest)), place)))
          nearest = nodeOf(node);
      });
  return nearest;
}

std::optional<NodeIndex> SolidCamera::nodeAt(Pixel pixel) const {
  if (const std::optional<NodeIndex> ofWire = nodeOfWireAt(pixel)) return ofWire;
  const std::optional<glm::dvec3> hit = isInside() ? hitOnPlanes(pixel, planesToClick()) : firstHit(pixel);
  if (!hit) return std::nullopt;
  const glm::ivec3 node(glm::round(*hit));
  return NodeIndex{node.x, node.y, node.z};
}

bool SolidCamera::isCutAway(Point point) const {
  return kept().heightOf(fromOrigin(point)) > 2 * grid_.spacing;
}

double SolidCamera::depthOf(Point point) const {
  const std::optional<glm::dvec3> hit = firstHit(pixelOf(point));
  return hit ? (rotation_ * (*hit * grid_.spacing - fromOrigin(point))).z : -1;
}

bool SolidCamera::hides(Point point) const {
  return isCutAway(point) || (view_.look != View::Look::Through && depthOf(point) > 3 * grid_.spacing);
}

/// At the new zoom, the middle of the grid is drawn `shift` from where it is now.
View SolidCamera::pannedBy(Pixel shift, double zoom) const {
  View view = view_;
  view.zoom = zoom;
  const double diameter = 2 * solid_->radius * pixelsPerUnit_ * zoom / view_.zoom;
  const Pixel centre = glm::clamp(0.5 - (middle_ + shift - frame_.middle()) / diameter, 0.0, 1.0);
  view.centre = {centre.x, centre.y};
  return view;
}

View SolidCamera::zoomedAt(Pixel pixel, double zoom) const {
  if (zoom <= 1) return pannedBy(frame_.middle() - middle_, 1);
  zoom = std::min(zoom, View::largestZoom);
  return pannedBy((middle_ - pixel) * (zoom / view_.zoom - 1), zoom);
}

View SolidCamera::dragged(Gesture gesture, Pixel from, Pixel to) const {
  constexpr double degreesAPixel = 0.4;
  const Pixel shift = to - from;
  if (gesture == Gesture::Pan) return pannedBy(shift, view_.zoom);
  View view = view_;
  if (gesture == Gesture::Turn) {
    const Pixel upright(glm::rotate(glm::dmat4(1), glm::radians(-view.roll), {0, 0, 1}) *
                        glm::dvec4(shift, 0, 0));
    view.yaw = std::remainder(view.yaw - upright.x * degreesAPixel / scale_, 360);
    view.pitch = std::clamp(view.pitch - upright.y * degreesAPixel / scale_, -90.0, 90.0);
    return view;
  }
  if (const std::optional<std::size_t> level = levelHeldAt(from)) {
    const Box bar = colourBarBox(frame_, scale_);
    view.levels[*level] = std::round(1000 * std::clamp((to.y - bar.low.y) / bar.size().y, 0.0, 1.0)) / 1000;
  } else if (const std::optional<Plane> plane = planeHeldAt(from)) {
    // An axis that points at the viewer is dragged as if it pointed up.
    const Pixel axis(rotation_[plane->axis]);
    const Pixel direction = glm::length(axis) > 0.2 ? axis : Pixel(0, 1);
    const double moved = glm::dot(shift, direction) / glm::dot(direction, direction) / pixelsPerUnit_;
    double& share = isInside() ? view.sliceAt[static_cast<std::size_t>(plane->axis)] : view.cutAt;
    share = std::clamp(share + moved / extent()[plane->axis], 0.0, 1.0);
  }
  return view;
}

}  // namespace rotorlab
