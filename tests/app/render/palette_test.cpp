#include <gtest/gtest.h>
#include <glm/glm.hpp>
#include "app/render/colour/colours.h"
#include "core/simulation/overlay.h"

namespace rotorlab {

namespace {

/// CIELAB of a colour, after a matrix on its linear RGB.
glm::dvec3 seenAs(Colour colour, const glm::dmat3& vision) {
  glm::dvec3 linear = glm::dvec3(colour.red, colour.green, colour.blue) / 255.0;
  for (int i = 0; i < 3; ++i)
    linear[i] = linear[i] > 0.04045 ? std::pow((linear[i] + 0.055) / 1.055, 2.4) : linear[i] / 12.92;
  const glm::dmat3 toXyz(0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505);
  glm::dvec3 xyz = glm::clamp(linear * vision, 0.0, 1.0) * toXyz / glm::dvec3(0.9505, 1, 1.089);
  for (int i = 0; i < 3; ++i) xyz[i] = xyz[i] > 0.008856 ? std::cbrt(xyz[i]) : 7.787 * xyz[i] + 16.0 / 116;
  return {116 * xyz.y - 16, 500 * (xyz.x - xyz.y), 200 * (xyz.y - xyz.z)};
}

TEST(Palette, CurvesStayApartWithoutRedOrGreenCones) {
  // Normal vision, and deuteranopia and protanopia as in Machado, Oliveira and Fernandes 2009.
  const std::array visions = {glm::dmat3(1),
                              glm::dmat3(0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969),
                              glm::dmat3(0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052)};
  for (const bool isLight : {true, false}) {
    chooseTheme(isLight);
    for (const glm::dmat3& vision : visions) {
      for (int first = 0; first <= neutralColour; ++first) {
        for (int second = 0; second < first; ++second)
          EXPECT_GT(glm::distance(seenAs(themedColour(first), vision), seenAs(themedColour(second), vision)),
                    18)
              << first << ", " << second;
      }
    }
  }
}

}  // namespace

}  // namespace rotorlab
