#include <numbers>

#include "core/cardiac/ecg/body.h"
#include "core/geometry/vectors.h"

// The sizes and the electrodes' places were measured on the skin of the Visible Human Male in the HuBMAP 3D
// Reference Object Library, without his arms. They are in mm from the base of the left ventricle: x to the
// left, y to the back and z to the head.
namespace rotorlab {
namespace {

Point roundVentricles(const VentricleFrame& frame, Point place) {
  return pointOf(vectorOf(frame.base) + vectorOf(frame.alongBody(place)));
}

}  // namespace

Surface standardSkin(const VentricleFrame& frame) {
  struct CrossSection {
    double height, halfWidth, front, back;
  };
  constexpr std::array<CrossSection, 10> sections = {{{-360, 165, -136, 130},
                                                      {-280, 162, -141, 116},
                                                      {-200, 164, -138, 130},
                                                      {-120, 178, -134, 142},
                                                      {-40, 181, -128, 155},
                                                      {5, 182, -108, 160},
                                                      {40, 200, -96, 160},
                                                      {90, 215, -70, 150},
                                                      {130, 200, -55, 130},
                                                      {185, 90, -35, 100}}};
  constexpr double midline = -22;
  constexpr std::size_t sides = 48;
  // A cross-section is a superellipse: squarer than an ellipse.
  const auto squared = [](double part) { return std::copysign(std::pow(std::abs(part), 2 / 3.2), part); };
  Surface skin;
  std::array<std::vector<std::size_t>, 2> ends;
  for (std::size_t level = 0; level < sections.size(); ++level) {
    const auto [height, halfWidth, front, back] = sections[level];
    for (std::size_t side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(side) / sides;
      skin.points.push_back(
          roundVentricles(frame, {midline + halfWidth * squared(std::cos(angle)),
                                  (front + back + (back - front) * squared(std::sin(angle))) / 2, height}));
      const std::size_t here = level * sides + side;
      const std::size_t next = level * sides + (side + 1) % sides;
      if (level > 0) skin.addPolygon({here - sides, next - sides, next, here});
      if (level == 0 || level + 1 == sections.size()) ends.at(level == 0 ? 0 : 1).push_back(here);
    }
  }
  for (const std::vector<std::size_t>& end : ends) skin.addPolygon(end);
  return skin;
}

/// V3 and V4 lie a centimetre further to the left than on that skin, which was fitted to let R grow.
ElectrodePlaces standardElectrodes(const VentricleFrame& frame) {
  ElectrodePlaces places = {{{-210, -26, 94},
                             {166, -26, 94},
                             {88, -118, -326},
                             {-44, -106, 9},
                             {0, -106, 9},
                             {47, -117, -16},
                             {84, -117, -36},
                             {139, -63, -36},
                             {158, 12, -36}}};
  for (Point& place : places) place = roundVentricles(frame, place);
  return places;
}

}  // namespace rotorlab
