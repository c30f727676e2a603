#include "app/scene/solid_camera.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace rotorlab {
namespace {

glm::dmat3 rotationOf(const View& view) {
  const glm::dmat4 tilt = glm::rotate(glm::dmat4(1), glm::radians(view.pitch - 90), {1, 0, 0});
  return {glm::rotate(tilt, glm::radians(-view.yaw), {0, 0, 1})};
}

}  // namespace

bool VoxelRange::contains(glm::ivec3 voxel) const {
  return glm::all(glm::greaterThanEqual(voxel, low)) && glm::all(glm::lessThan(voxel, high));
}

SolidCamera::SolidCamera(Grid grid, std::shared_ptr<const Solid> solid, View view, Size picture, double scale)
    : grid_(std::move(grid)),
      solid_(std::move(solid)),
      view_(std::move(view)),
      scale_(scale),
      frame_(roomIn(picture, scale)),
      pixelsPerUnit_(view_.zoom * std::min(frame_.size().x, frame_.size().y) / (2 * solid_->radius)),
      rotation_(rotationOf(view_)),
      middle_(frame_.middle() -
              (Pixel(view_.centre.x, view_.centre.y) - 0.5) * (2 * solid_->radius * pixelsPerUnit_)) {}

glm::dvec3 SolidCamera::extent() const {
  return (glm::dvec3(grid_.nx, grid_.ny, grid_.nz) - 1.0) * grid_.spacing;
}

Pixel SolidCamera::pixelOf(glm::dvec3 place) const {
  return middle_ + Pixel(rotation_ * (place - extent() / 2.0)) * pixelsPerUnit_;
}

glm::dmat4 SolidCamera::projection() const {
  const Pixel low = (frame_.low - middle_) / pixelsPerUnit_;
  const Pixel high = (frame_.high - middle_) / pixelsPerUnit_;
  const double depth = glm::length(extent());
  return glm::ortho(low.x, high.x, low.y, high.y, -depth, depth) *
         glm::translate(glm::dmat4(rotation_), -extent() / 2.0);
}

int SolidCamera::cutLayer() const {
  return static_cast<int>(std::lround(view_.cutAt * extent()[view_.cutAxis] / grid_.spacing));
}

VoxelRange SolidCamera::visibleVoxels() const {
  VoxelRange range{.high = glm::ivec3(grid_.nx, grid_.ny, grid_.nz) - 1};
  const int axis = view_.cutAxis;
  if (axis < 0) return range;
  if (rotation_[axis].z > 0) {
    range.high[axis] = std::max(cutLayer(), 1);
  } else {
    range.low[axis] = std::min(cutLayer(), range.high[axis] - 1);
  }
  return range;
}

std::array<Pixel, 4> SolidCamera::cutOutline() const {
  const double margin = 0.04 * solid_->radius;
  const int axis = view_.cutAxis;
  const auto corner = [&](bool first, bool second) {
    glm::dvec3 place(-margin);
    place[axis] = cutLayer() * grid_.spacing;
    if (first) place[(axis + 1) % 3] = extent()[(axis + 1) % 3] + margin;
    if (second) place[(axis + 2) % 3] = extent()[(axis + 2) % 3] + margin;
    return pixelOf(place);
  };
  return {corner(false, false), corner(true, false), corner(true, true), corner(false, true)};
}

bool SolidCamera::hasHandleAt(Pixel pixel) const {
  return view_.cutAxis >= 0 && view_.showsMarks && std::ranges::any_of(cutOutline(), [&](Pixel corner) {
           return glm::distance(corner, pixel) < 12 * scale_;
         });
}

/// In nodes. The ray goes from voxel face to voxel face.
std::optional<glm::dvec3> SolidCamera::firstHit(Pixel pixel) const {
  const glm::dmat3 back = glm::transpose(rotation_);
  const double reach = glm::length(extent()) / 2;
  const glm::dvec3 start =
      (back * glm::dvec3((pixel - middle_) / pixelsPerUnit_, reach) + extent() / 2.0) / grid_.spacing;
  const glm::dvec3 along = -back[2];
  const VoxelRange visible = visibleVoxels();
  for (double travelled = 0; travelled < 2 * reach / grid_.spacing;) {
    const glm::dvec3 place = start + along * travelled;
    const glm::ivec3 voxel(glm::floor(place));
    if (visible.contains(voxel) &&
        solid_->materials[grid_.nodeAt(voxel.x, voxel.y, voxel.z)] != Solid::Material::Outside)
      return place;
    const glm::dvec3 toFaces =
        glm::abs(glm::floor(place) + glm::step(0.0, along) - place) / glm::max(glm::abs(along), 1e-12);
    travelled += std::max(std::min({toFaces.x, toFaces.y, toFaces.z}), 1e-3) + 1e-6;
  }
  return std::nullopt;
}

std::optional<NodeIndex> SolidCamera::nodeAt(Pixel pixel) const {
  const std::optional<glm::dvec3> hit = firstHit(pixel);
  if (!hit) return std::nullopt;
  const glm::ivec3 node(glm::round(*hit));
  return NodeIndex{node.x, node.y, node.z};
}

bool SolidCamera::hides(Point point) const {
  const std::optional<glm::dvec3> hit = view_.seesThrough ? std::nullopt : firstHit(pixelOf(point));
  return hit && (rotation_ * (*hit - glm::dvec3(point.x, point.y, point.z) / grid_.spacing)).z > 3;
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
    view.yaw = std::remainder(view.yaw - shift.x * degreesAPixel / scale_, 360);
    view.pitch = std::clamp(view.pitch - shift.y * degreesAPixel / scale_, -90.0, 90.0);
    return view;
  }
  // An axis that points at the viewer is dragged as if it pointed up.
  const Pixel axis(rotation_[view.cutAxis]);
  const Pixel direction = glm::length(axis) > 0.2 ? axis : Pixel(0, 1);
  const double moved = glm::dot(shift, direction) / glm::dot(direction, direction) / pixelsPerUnit_;
  view.cutAt = std::clamp(view.cutAt + moved / extent()[view.cutAxis], 0.0, 1.0);
  return view;
}

}  // namespace rotorlab
