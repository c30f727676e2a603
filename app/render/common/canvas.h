#pragma once

#include <memory>
#include <span>
#include <string>

#include "app/render/colour/colours.h"
#include "app/render/common/camera.h"

class vtkRenderer;

namespace rotorlab {

/// Flat shapes and text over a renderer, in pixels from the corner of its viewport. Lines have a
/// soft dark edge, so that they are smooth and show on any colour.
class Canvas {
 public:
  enum class Align : std::uint8_t { Left, Centre, Right };

  struct TextStyle {
    double size = 12;
    Colour colour = theme().text;
    Align align = Align::Left;
    bool upright = false;  ///< Reads from bottom to top.
    bool backed = false;   ///< On a dark label.
  };

  explicit Canvas(vtkRenderer& renderer);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  /// What is drawn between these two calls replaces what was there.
  void begin();
  void finish();

  void box(const Box& box, Colour colour) { gradient(box, colour, colour); }
  void gradient(const Box& box, Colour bottom, Colour top);
  void line(std::span<const Pixel> points, double width, Colour colour, double firstOpacity = 1);
  void ring(Pixel centre, double radius, double width, Colour colour);
  void disc(Pixel centre, double radius, Colour colour) { ring(centre, radius / 2, radius, colour); }

  /// `anchor` is level with the middle of the text.
  void text(const std::string& text, Pixel anchor, const TextStyle& style);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
