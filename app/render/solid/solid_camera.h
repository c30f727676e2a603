#pragma once

#include <array>
#include <glm/glm.hpp>

#include "app/render/common/camera.h"

namespace rotorlab {

/// The side of a plane that a cut leaves, in the solid's space.
struct HalfSpace {
  glm::dvec3 outwards{0};  ///< Zero if everything stays.
  double offset = 1;

  bool cuts() const { return outwards != glm::dvec3(0); }
  /// Positive on the side that is taken away.
  double heightOf(glm::dvec3 place) const { return glm::dot(place, outwards) - offset; }
  bool operator==(const HalfSpace&) const = default;
};

/// A layer of nodes across an axis.
struct Plane {
  int axis = 0;
  int layer = 0;

  bool operator==(const Plane&) const = default;
};

HalfSpace halfSpaceBelow(Plane plane, const Grid& grid);

/// A parallel projection that orbits a solid, so that the scale bar holds at every depth. A cut
/// takes away the side that faces the camera.
class SolidCamera : public Camera {
 public:
  SolidCamera(Grid grid, std::shared_ptr<const Solid> solid, View view, Size picture, double scale);

  const Box& frame() const override { return frame_; }
  double pixelsPerUnit() const override { return pixelsPerUnit_; }
  Pixel pixelOf(Point point) const override { return pixelOf(fromOrigin(point)); }
  std::optional<NodeIndex> nodeAt(Pixel pixel) const override;
  Point placeOf(NodeIndex node) const override { return placeOnGrid(grid_, node); }
  std::string readout(NodeIndex node, const Frame& frame) const override {
    return readoutOnGrid(
        grid_, node, frame.field->at(static_cast<std::size_t>(solid_->valueIndices->at(grid_.nodeAt(node)))),
        frame.info);
  }
  bool hides(Point point) const override;
  bool hasHandleAt(Pixel pixel) const override;
  View zoomedAt(Pixel pixel, double zoom) const override;
  View dragged(Gesture gesture, Pixel from, Pixel to) const override;

  /// A place in the solid's space, which counts from the grid's origin.
  Pixel pixelOf(glm::dvec3 place) const;

  /// From the solid's directions to right, up and towards the viewer.
  const glm::dmat3& rotation() const { return rotation_; }

  /// From the solid's space to OpenGL's clip space in the frame.
  glm::dmat4 projection() const;

  HalfSpace kept() const;
  /// How far a place lies behind the first surface that is met on the way to it; negative if none is.
  virtual double depthOf(Point point) const;
  bool isCutAway(Point point) const;
  glm::dvec3 fromOrigin(Point point) const {
    return {point.x - grid_.origin.x, point.y - grid_.origin.y, point.z - grid_.origin.z};
  }

  /// The planes of the slices, or else that of a cut across an axis.
  std::vector<Plane> planes() const;

  /// The corners, in order.
  std::array<Pixel, 4> outlineOf(Plane plane) const;
  std::vector<Pixel> handlesOf(Plane plane) const;

 protected:
  const Grid& grid() const { return grid_; }
  const Solid& solid() const { return *solid_; }
  const View& view() const { return view_; }
  bool isInside() const { return view_.look == View::Look::Inside; }
  /// In nodes, on the viewer's side of the grid.
  glm::dvec3 rayStart(Pixel pixel) const;
  /// The slices, or if there is none to click on, the middle plane that most nearly faces the viewer.
  std::vector<Plane> planesToClick() const;

 private:
  glm::dvec3 extent() const;
  /// The place round which the camera turns.
  glm::dvec3 pivot() const;
  std::optional<NodeIndex> nodeOfWireAt(Pixel pixel) const;
  Plane planeAt(int axis, double share) const;
  std::optional<Plane> planeHeldAt(Pixel pixel) const;
  std::optional<std::size_t> levelHeldAt(Pixel pixel) const;
  std::optional<glm::dvec3> hitOnPlanes(Pixel pixel, const std::vector<Plane>& planes) const;
  std::optional<glm::dvec3> firstHit(Pixel pixel) const;
  View pannedBy(Pixel shift, double zoom) const;

  Grid grid_;
  std::shared_ptr<const Solid> solid_;
  View view_;
  double scale_;
  Box frame_;
  double pixelsPerUnit_;
  glm::dmat3 rotation_;
  Pixel middle_;  ///< Where the pivot is drawn.
};

}  // namespace rotorlab
