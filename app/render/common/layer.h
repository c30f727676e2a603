#pragma once

#include <memory>
#include <optional>

#include "app/render/common/marks.h"

class vtkOpenGLRenderWindow;

namespace rotorlab {

/// Everything besides the frame that decides how one picture looks.
struct RenderSettings {
  View view;
  Size size;
  double scale = 1;  ///< Device pixels to a logical one; text and lines grow with it.
  std::optional<Brush> brush;
  double phase = 1;          ///< How far a tree has moved into its last change, from 0 to 1.
  std::vector<Marker> cues;  ///< Where a click was, or is asked for.
  std::string label;         ///< Says which side of a comparison this is.
  bool showsHandles = true;  ///< The dots that drag cuts and slices. Saved pictures and movies have none.
  std::set<Aid::Role> omittedAids;
};

/// Puts the field of each frame into a renderer, whose viewport is the camera's frame.
class Layer {
 public:
  virtual ~Layer() = default;

  /// It may also draw on `marks`, which lies over the field.
  virtual void show(const Frame& frame, const RenderSettings& settings, Canvas& marks) = 0;
  /// Draws the scale bar or the axis into the margin.
  virtual void drawScale(Canvas& legend, const Frame& frame, const RenderSettings& settings) const = 0;
  virtual bool isShared() const = 0;
};

}  // namespace rotorlab
