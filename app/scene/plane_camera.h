#pragma once

#include <glm/vec2.hpp>

#include "app/scene/frame.h"
#include "app/scene/view.h"

namespace rotorlab {

/// Device pixels from the lower left corner of the picture.
using Pixel = glm::dvec2;

struct Box {
  Pixel low{0};
  Pixel high{0};

  Pixel size() const { return high - low; }
  Pixel middle() const { return (low + high) / 2.0; }
  bool contains(Pixel pixel) const {
    return pixel.x >= low.x && pixel.x < high.x && pixel.y >= low.y && pixel.y < high.y;
  }
};

/// Where a plane field lies in a picture. The field always fills its frame, which grows with the
/// zoom until it meets the margins that hold the legend.
class PlaneCamera {
 public:
  /// `scale` is the number of device pixels to a logical one.
  PlaneCamera(const Grid& grid, const View& view, Size picture, double scale);

  const Box& frame() const { return frame_; }
  double pixelsPerUnit() const { return pixelsPerUnit_; }
  Point centre() const { return {centre_.x, centre_.y}; }

  Pixel pixelOf(Point point) const;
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
