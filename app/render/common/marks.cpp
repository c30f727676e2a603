#include "app/render/common/marks.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

namespace rotorlab {
namespace {

Pixel inFrame(const Camera& camera, Point point) {
  return camera.pixelOf(point) - camera.frame().low;
}

void drawTrail(Canvas& canvas, const Camera& camera, double scale, const Trail& trail) {
  const Colour colour = paletteColour(trail.colour).faded(trail.fades ? 1 : 0.8);
  std::vector<Pixel> pixels;
  const auto drawStretch = [&] {
    canvas.line(std::exchange(pixels, {}), scale, colour, trail.fades ? 0.1 : 1);
  };
  std::optional<Pixel> last;
  bool isHidden = false;
  int count = 0;
  for (const Point point : trail.points) {
    const Pixel pixel = inFrame(camera, point);
    if (last && trail.points.size() > 2 && glm::distance(pixel, *last) <= 2.5 * scale) continue;
    last = pixel;
    // The path of a tip on a far wall would seem to lie on the near one. Asking is slow, so it is done now
    // and then.
    if (trail.fades && count++ % 6 == 0) isHidden = camera.hides(point);
    if (!isHidden) {
      pixels.push_back(pixel);
    } else if (!pixels.empty()) {
      drawStretch();
    }
  }
  drawStretch();
}

void drawMarker(Canvas& canvas, const Camera& camera, double scale, const Marker& marker) {
  const Pixel centre = inFrame(camera, marker.position);
  const Colour colour = paletteColour(marker.colour).faded(camera.hides(marker.position) ? 0.35 : 1);
  const double radius = std::max(marker.radius * camera.pixelsPerUnit(), 6 * scale);
  if (marker.shape == Marker::Shape::Dot) {
    canvas.disc(centre, 4.5 * scale, inkColour);
    canvas.disc(centre, 3 * scale, colour);
  } else {
    canvas.ring(centre, radius, 3 * scale, inkColour.faded(0.7 * colour.alpha / 255));
    canvas.ring(centre, radius, 1.2 * scale, colour);
  }
  if (marker.shape == Marker::Shape::Target) canvas.disc(centre, 1.2 * scale, colour);
  if (marker.labelPlace != Marker::LabelPlace::Beside) {
    // It goes to the other side if the frame has no room for it, and never past the frame's edge.
    const double size = 14 * scale;
    const Pixel room = camera.frame().size();
    const double offset = std::min(radius + size, 0.4 * room.y);
    const bool isAbove = marker.labelPlace == Marker::LabelPlace::Above ? centre.y + offset + size < room.y
                                                                        : centre.y - offset < size;
    const double half =
        std::min(0.29 * size * static_cast<double>(marker.label.size()) + 4 * scale, room.x / 2);
    canvas.text(marker.label,
                {std::clamp(centre.x, half, room.x - half), centre.y + (isAbove ? offset : -offset)},
                {.size = size,
                 .colour = paletteColour(marker.colour),
                 .align = Canvas::Align::Centre,
                 .backed = true});
    return;
  }
  const bool onLeft = centre.x > camera.frame().size().x * 0.75;
  // A label at the frame's lower or upper edge moves inwards, to stay whole.
  const double half = 11 * scale;
  const double lift = std::clamp(half - centre.y, 0.0, half) -
                      std::clamp(centre.y + half - camera.frame().size().y, 0.0, half);
  canvas.text(marker.label, centre + Pixel((radius + 6 * scale) * (onLeft ? -1 : 1), lift),
              {.size = 13 * scale,
               .colour = paletteColour(neutralColour),
               .align = onLeft ? Canvas::Align::Right : Canvas::Align::Left,
               .backed = true});
}

}  // namespace

void drawOverlay(Canvas& canvas, const Camera& camera, double scale, const Overlay& overlay) {
  for (const Trail& trail : overlay.trails) drawTrail(canvas, camera, scale, trail);
  for (const Marker& marker : overlay.markers) drawMarker(canvas, camera, scale, marker);
}

void drawBrush(Canvas& canvas, const Camera& camera, double scale, const Brush& brush) {
  if (brush.anchor) drawTrail(canvas, camera, scale, {{*brush.anchor, brush.position}, accentColour, false});
  drawMarker(canvas, camera, scale, {Marker::Shape::Ring, brush.position, brush.radius, neutralColour});
}

}  // namespace rotorlab
