#pragma once

#include "app/render/common/camera.h"

namespace rotorlab {

/// Where a plane field lies in a picture. The field always fills its frame, which grows with the
/// zoom until it meets the margins that hold the legend. A cable is drawn as a band: its points lie on the
/// middle line, and every pixel of the band has y = 0.
class PlaneCamera final : public Camera {
 public:
  /// The height of a cable's band, as a share of the width of the view.
  static constexpr double cableBandHeight = 0.2;

  /// `scale` is the number of device pixels to a logical one.
  PlaneCamera(const Grid& grid, const View& view, Size picture, double scale);

  const Box& frame() const override { return frame_; }
  double pixelsPerUnit() const override { return pixelsPerUnit_; }
  Point centre() const { return {centre_.x, centre_.y}; }

  Pixel pixelOf(Point point) const override;
  std::optional<NodeIndex> nodeAt(Pixel pixel) const override;
  Point placeOf(NodeIndex node) const override { return placeOnGrid(grid_, node); }
  std::string readout(NodeIndex node, const Frame& frame) const override {
    return readoutOnGrid(grid_, node, frame.field->at(grid_.nodeAt(node)), frame.info);
  }
  View zoomedAt(Pixel pixel, double zoom) const override { return viewWith(pointAt(pixel), pixel, zoom); }
  View dragged(Gesture /*gesture*/, Pixel from, Pixel to) const override {
    return viewWith(pointAt(from), to, view_.zoom);
  }

  Point pointAt(Pixel pixel) const;

  /// The view that puts `point` under `pixel` at this zoom, as nearly as the edges allow.
  View viewWith(Point point, Pixel pixel, double zoom) const;

 private:
  glm::dvec2 extent() const;
  glm::dvec2 keptInside(glm::dvec2 centre) const;

  Grid grid_;
  View view_;
  Size picture_;
  double scale_;
  Box frame_;
  double pixelsPerUnit_ = 1;
  glm::dvec2 centre_{0};
};

}  // namespace rotorlab
