#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <optional>

#include "app/render/common/frame.h"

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

/// How a view maps a simulation's space to the pixels of a picture, and how the mouse changes the view.
class Camera {
 public:
  /// A camera that cannot turn treats Turn as Pan.
  enum class Gesture : std::uint8_t { Pan, Turn, MoveHandle };

  virtual ~Camera() = default;

  /// The part of the picture that shows the field.
  virtual const Box& frame() const = 0;
  virtual double pixelsPerUnit() const = 0;
  virtual Pixel pixelOf(Point point) const = 0;

  /// The node that is drawn at a pixel. Beyond the edge of a plane it is the nearest.
  virtual std::optional<NodeIndex> nodeAt(Pixel pixel) const = 0;
  /// The arguments x, y and z of a click on a node.
  virtual Point placeOf(NodeIndex node) const = 0;
  /// Says where a node is and gives its value, such as "(12.5, 3.25) mm: -84.2 mV".
  virtual std::string readout(NodeIndex node, const Frame& frame) const = 0;
  virtual bool hides(Point /*point*/) const { return false; }
  virtual bool hasHandleAt(Pixel /*pixel*/) const { return false; }

  /// What is under the pixel stays there, as nearly as the edges allow.
  virtual View zoomedAt(Pixel pixel, double zoom) const = 0;
  virtual View dragged(Gesture gesture, Pixel from, Pixel to) const = 0;

 protected:
  /// The picture without the margins that hold the legend.
  static Box roomIn(Size picture, double scale, const View& view);
  /// Rounded, so that a saved file reads 1.2 and not 1.2000000000000002.
  static Point tidied(Point place);
  static Point placeOnGrid(const Grid& grid, NodeIndex node) { return tidied(grid.positionOf(node)); }
  static std::string readoutAt(const Grid& grid, Point place, float value, const FieldInfo& field);
  static std::string readoutOnGrid(const Grid& grid, NodeIndex node, float value, const FieldInfo& field) {
    return readoutAt(grid, placeOnGrid(grid, node), value, field);
  }
};

}  // namespace rotorlab
