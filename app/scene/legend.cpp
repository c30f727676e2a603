#include "app/scene/legend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace rotorlab {

std::string formatTime(double time, const Clock& clock) {
  const int decimals = static_cast<int>(std::ceil(std::log10(clock.ticksPerUnit)));
  return fmt::format("{:.{}f} {}", time, decimals, clock.unit);
}

double roundStepBelow(double limit) {
  const double power = std::pow(10.0, std::floor(std::log10(limit)));
  for (const double digit : {5, 2}) {
    if (digit * power <= limit) return digit * power;
  }
  return power;
}

double contourStep(const FieldInfo& field) {
  return roundStepBelow((field.maximum - field.minimum) / 10);
}

std::string contourCaption(const FieldInfo& field) {
  return fmt::format("lines every {:.4g} {}", contourStep(field), field.unit);
}

void drawColourBar(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field,
                   const std::vector<Colour>& colours) {
  const double halfHeight = std::max(frame.size().y / 2, 100 * scale);
  const Box bar{glm::round(Pixel(frame.high.x + 12 * scale, frame.middle().y - halfHeight)),
                glm::round(Pixel(frame.high.x + 26 * scale, frame.middle().y + halfHeight))};
  const auto heightAt = [&](double share) { return glm::mix(bar.low.y, bar.high.y, share); };
  constexpr std::size_t stride = 5;
  const auto last = static_cast<double>(colours.size() - 1);
  for (std::size_t i = 0; i + stride < colours.size(); i += stride) {
    canvas.gradient({{bar.low.x, heightAt(static_cast<double>(i) / last)},
                     {bar.high.x, heightAt(static_cast<double>(i + stride) / last)}},
                    colours[i], colours[i + stride]);
  }

  const double range = field.maximum - field.minimum;
  const double step = roundStepBelow(range / (bar.size().y > 300 * scale ? 4 : 2.5));
  const double first = std::ceil(field.minimum / step - 1e-6);
  for (int i = 0; (first + i) * step <= field.maximum + step * 1e-6; ++i) {
    const double value = (first + i) * step + 0.0;  // The sum turns -0 into 0.
    const double y = std::round(heightAt((value - field.minimum) / range));
    canvas.box({{bar.high.x, y - std::ceil(scale)}, {bar.high.x + 4 * scale, y}}, dimTextColour);
    canvas.text(fmt::format("{:.4g}", value), {bar.high.x + 7 * scale, y},
                {.size = 12 * scale, .colour = dimTextColour});
  }
  canvas.text(field.unit.empty() ? field.label : fmt::format("{} ({})", field.label, field.unit),
              {bar.high.x + 60 * scale, bar.middle().y},
              {.size = 13 * scale, .align = Canvas::Align::Centre, .upright = true});
}

void drawScaleBar(Canvas& canvas, const Box& frame, double scale, double pixelsPerUnit,
                  const std::string& unit) {
  const double length = roundStepBelow(std::max(frame.size().x / 4, 40 * scale) / pixelsPerUnit);
  const Pixel start = glm::round(frame.low - Pixel(0, 17 * scale));
  const Pixel end = start + Pixel(length * pixelsPerUnit, 0);
  canvas.box({start - Pixel(0, 1.5 * scale), end + Pixel(0, 1.5 * scale)}, textColour);
  canvas.text(fmt::format("{:.4g} {}", length, unit), end + Pixel(8 * scale, 0), {.size = 13 * scale});
}

void drawHeading(Canvas& canvas, const Box& frame, double scale, const std::string& time,
                 const std::string& caption) {
  const double halfWidth = std::max(frame.size().x / 2, 90 * scale);
  const double y = frame.high.y + 17 * scale;
  canvas.text("t = " + time, {frame.middle().x - halfWidth, y}, {.size = 16 * scale});
  canvas.text(caption, {frame.middle().x + halfWidth, y},
              {.size = 16 * scale, .colour = dimTextColour, .align = Canvas::Align::Right});
}

}  // namespace rotorlab
