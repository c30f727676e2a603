#include "app/render/common/legend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace rotorlab {
namespace {

void drawCategories(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field) {
  const std::vector<Colour> colours = categoryColours();
  Pixel place(frame.high.x + 14 * scale, frame.high.y - 10 * scale);
  canvas.text(field.label, place, {.size = 13 * scale});
  const auto rows = static_cast<std::size_t>(std::max(frame.size().y / (22 * scale) - 2, 1.0));
  const std::size_t shown = std::min({field.categories.size(), colours.size(), rows});
  for (std::size_t i = 0; i < shown; ++i) {
    place.y -= 22 * scale;
    canvas.disc(place + Pixel(6 * scale, 0), 6 * scale, colours[i]);
    canvas.text(field.categories[i].substr(0, 9), place + Pixel(20 * scale, 0), {.size = 14 * scale});
  }
  if (field.categories.size() > shown)
    canvas.text(fmt::format("{} more", field.categories.size() - shown), place - Pixel(0, 22 * scale),
                {.size = 12 * scale, .colour = theme().dimText});
}

}  // namespace

std::string formatTime(double time, const Clock& clock) {
  if (!clock.stepName.empty()) return fmt::format("{} {:.0f}", clock.stepName, time);
  const int decimals = static_cast<int>(std::ceil(std::log10(clock.ticksPerUnit)));
  return fmt::format("t = {:.{}f} {}", time, decimals, clock.unit);
}

double roundStepBelow(double limit) {
  const double power = std::pow(10.0, std::floor(std::log10(limit)));
  for (const double digit : {5, 2}) {
    if (digit * power <= limit) return digit * power;
  }
  return power;
}

double contourStep(const FieldInfo& field) {
  if (!field.hasContours || field.isLogarithmic) return 0;
  return roundStepBelow((field.maximum - field.minimum) / 10);
}

std::string contourCaption(const FieldInfo& field) {
  return fmt::format("lines every {:.4g} {}", contourStep(field), field.unit);
}

Box colourBarBox(const Box& frame, double scale) {
  const double halfHeight = std::max(frame.size().y / 2, std::min(100 * scale, frame.middle().y - 4 * scale));
  return {glm::round(Pixel(frame.high.x + 12 * scale, frame.middle().y - halfHeight)),
          glm::round(Pixel(frame.high.x + 26 * scale, frame.middle().y + halfHeight))};
}

std::vector<double> ticksOf(const FieldInfo& field, double count) {
  std::vector<double> ticks;
  const auto addMultiples = [&](double from, double to, double step, const auto& valueOf) {
    const double first = std::ceil(from / step - 1e-6);
    for (int i = 0; i < 100 && (first + i) * step <= to + step * 1e-6; ++i)
      ticks.push_back(valueOf((first + i) * step));
  };
  const double decades = field.isLogarithmic ? std::log10(field.maximum / field.minimum) : 0;
  if (decades < 1) {
    // Adding 0 turns -0 into 0.
    addMultiples(field.minimum, field.maximum, roundStepBelow((field.maximum - field.minimum) / count),
                 [](double value) { return value + 0.0; });
    return ticks;
  }
  for (const double digit : decades < count * 0.75 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
    addMultiples(std::log10(field.minimum / digit), std::log10(field.maximum / digit),
                 std::ceil(decades / count / 2),
                 [digit](double power) { return digit * std::pow(10.0, power); });
  }
  return ticks;
}

void drawLevels(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field,
                const std::vector<double>& shares) {
  const Box bar = colourBarBox(frame, scale);
  for (const double share : shares) {
    const Pixel centre(bar.middle().x, glm::mix(bar.low.y, bar.high.y, share));
    canvas.ring(centre, 8 * scale, 3.5 * scale, theme().background);
    canvas.ring(centre, 8 * scale, 1.6 * scale, themedColour(accentColour));
    canvas.text(fmt::format("{:.3g}", field.valueAt(share)), centre - Pixel(14 * scale, 0),
                {.size = 12 * scale, .colour = themedColour(accentColour), .align = Canvas::Align::Right});
  }
}

void drawColourBar(Canvas& canvas, const Box& frame, double scale, const FieldInfo& field,
                   const std::vector<Colour>& colours) {
  if (!field.categories.empty()) {
    drawCategories(canvas, frame, scale, field);
    return;
  }
  const Box bar = colourBarBox(frame, scale);
  const auto heightAt = [&](double share) { return glm::mix(bar.low.y, bar.high.y, share); };
  constexpr std::size_t stride = 5;
  const auto last = static_cast<double>(colours.size() - 1);
  for (std::size_t i = 0; i + stride < colours.size(); i += stride) {
    canvas.gradient({{bar.low.x, heightAt(static_cast<double>(i) / last)},
                     {bar.high.x, heightAt(static_cast<double>(i + stride) / last)}},
                    colours[i], colours[i + stride]);
  }

  for (const double value : ticksOf(field, bar.size().y > 300 * scale ? 4 : 2.5)) {
    const double y = std::round(heightAt(field.shareOf(value)));
    canvas.box({{bar.high.x, y - std::ceil(scale)}, {bar.high.x + 4 * scale, y}}, theme().dimText);
    canvas.text(fmt::format("{:.4g}", value), {bar.high.x + 7 * scale, y},
                {.size = 12 * scale, .colour = theme().dimText});
  }
  const std::string title =
      field.unit.empty() ? field.label : fmt::format("{} ({})", field.label, field.unit);
  const double fitting = 2 * bar.middle().y / (0.55 * static_cast<double>(title.size()));
  canvas.text(
      title, {bar.high.x + 60 * scale, bar.middle().y},
      {.size = std::clamp(fitting, 9 * scale, 13 * scale), .align = Canvas::Align::Centre, .upright = true});
}

void drawScaleBar(Canvas& canvas, const Box& frame, double scale, double pixelsPerUnit,
                  const std::string& unit, bool liesOnField) {
  const Colour colour = liesOnField ? paletteColour(neutralColour) : theme().text;
  const double length = roundStepBelow(std::max(frame.size().x / 4, 40 * scale) / pixelsPerUnit);
  const Pixel start = glm::round(frame.low - Pixel(0, 17 * scale));
  const Pixel end = start + Pixel(length * pixelsPerUnit, 0);
  if (liesOnField) canvas.box({start - Pixel(1, 2.5) * scale, end + Pixel(1, 2.5) * scale}, inkColour);
  canvas.box({start - Pixel(0, 1.5 * scale), end + Pixel(0, 1.5 * scale)}, colour);
  canvas.text(fmt::format("{:.4g} {}", length, unit == "depths" ? "of the layer" : unit),
              end + Pixel(8 * scale, 0), {.size = 13 * scale, .colour = colour, .backed = liesOnField});
}

void drawHeading(Canvas& canvas, const Box& frame, double scale, const std::string& time,
                 const std::string& caption) {
  const double halfWidth = std::max(frame.size().x / 2, 90 * scale);
  const double y = frame.high.y + 15 * scale;
  canvas.text(time, {frame.middle().x - halfWidth, y}, {.size = 16 * scale});
  canvas.text(caption, {frame.middle().x + halfWidth, y},
              {.size = 16 * scale, .colour = theme().dimText, .align = Canvas::Align::Right});
}

}  // namespace rotorlab
