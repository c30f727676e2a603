#include "app/render/plane/plane_camera.h"

#include <algorithm>
#include <glm/common.hpp>

namespace rotorlab {

PlaneCamera::PlaneCamera(const Grid& grid, const View& view, Size picture, double scale)
    : grid_(grid), view_(view), picture_(picture), scale_(scale) {
  const Box room = roomIn(picture, scale, view);
  const Pixel roomSize = glm::max(room.size(), 1.0);
  pixelsPerUnit_ = view.zoom * (grid.isCable() ? roomSize.x / extent().x
                                               : std::min(roomSize.x / extent().x, roomSize.y / extent().y));
  Pixel wanted = extent() * pixelsPerUnit_;
  if (grid.isCable()) wanted.y = cableBandHeight * roomSize.x;
  const Pixel size = glm::clamp(glm::floor(wanted + 1e-6), Pixel(1), roomSize);
  frame_.low = room.low + glm::floor((roomSize - size) / 2.0);
  frame_.high = frame_.low + size;
  centre_ = keptInside(glm::dvec2(view.centre.x, view.centre.y) * extent() - grid.spacing / 2);
}

glm::dvec2 PlaneCamera::extent() const {
  return glm::dvec2(grid_.nx, grid_.ny) * grid_.spacing;
}

glm::dvec2 PlaneCamera::keptInside(glm::dvec2 centre) const {
  if (grid_.isCable()) centre.y = 0;
  const glm::dvec2 halfSeen = glm::min(frame_.size() / pixelsPerUnit_, extent()) / 2.0;
  return glm::clamp(centre + grid_.spacing / 2, halfSeen, extent() - halfSeen) - grid_.spacing / 2;
}

Pixel PlaneCamera::pixelOf(Point point) const {
  return frame_.middle() + (glm::dvec2(point.x, grid_.isCable() ? 0 : point.y) - centre_) * pixelsPerUnit_;
}

Point PlaneCamera::pointAt(Pixel pixel) const {
  const glm::dvec2 point = centre_ + (pixel - frame_.middle()) / pixelsPerUnit_;
  return {point.x, grid_.isCable() ? 0 : point.y};
}

std::optional<NodeIndex> PlaneCamera::nodeAt(Pixel pixel) const {
  const Point point = pointAt(pixel);
  const glm::ivec2 node(glm::clamp(glm::round(glm::dvec2(point.x, point.y) / grid_.spacing), glm::dvec2(0),
                                   glm::dvec2(grid_.nx, grid_.ny) - 1.0));
  return NodeIndex{node.x, node.y};
}

View PlaneCamera::viewWith(Point point, Pixel pixel, double zoom) const {
  View view = view_;
  view.zoom = std::clamp(zoom, 1.0, View::largestZoom);
  const PlaneCamera zoomed(grid_, view, picture_, scale_);
  const glm::dvec2 centre =
      glm::dvec2(point.x, point.y) - (pixel - zoomed.frame_.middle()) / zoomed.pixelsPerUnit_;
  const glm::dvec2 shares = (zoomed.keptInside(centre) + grid_.spacing / 2) / extent();
  view.centre = {shares.x, shares.y};
  return view;
}

}  // namespace rotorlab
