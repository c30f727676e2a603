#include "app/render/common/camera.h"

#include <glm/common.hpp>

#include <fmt/core.h>

namespace rotorlab {

Box Camera::roomIn(Size picture, double scale, const View& view) {
  const Pixel low = glm::round((view.isCompact ? Pixel(8, 4) : Pixel(14, view.showsScale ? 34 : 14)) * scale);
  const double heading = view.isCompact ? 28 : 36;
  const Pixel margin =
      glm::round(Pixel(view.showsColourBar ? 100 : 14, view.showsTime ? heading : 14) * scale);
  return {low, glm::max(low + 1.0, Pixel(picture.width, picture.height) - margin)};
}

Point Camera::tidied(Point place) {
  const auto tidy = [](double part) { return std::round(part * 1e6) / 1e6; };
  return {tidy(place.x), tidy(place.y), tidy(place.z)};
}

std::string Camera::readoutAt(const Grid& grid, Point place, float value, const FieldInfo& field) {
  std::string where = fmt::format("{:.2f}", place.x);
  if (grid.isSolid()) where += fmt::format(", {:.2f}, {:.2f}", place.y, place.z);
  if (!grid.isSolid() && !grid.isCable()) where += fmt::format(", {:.2f}", place.y);
  std::string what = std::isnan(value) ? field.noValue : fmt::format("{:.4g} {}", value, field.unit);
  if (value >= 0 && value < static_cast<float>(field.categories.size()))
    what = field.categories[static_cast<std::size_t>(value)];
  return fmt::format("({}) {}: {}", where, grid.unit, what);
}

}  // namespace rotorlab
