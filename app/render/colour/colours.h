#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/simulation/field.h"
#include "lib/view/colour_maps.h"

namespace rotorlab {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;

  static constexpr Colour fromHex(std::uint32_t rgb) {
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
            static_cast<std::uint8_t>(rgb)};
  }

  constexpr Colour faded(double opacity) const {
    return {red, green, blue, static_cast<std::uint8_t>(alpha * opacity)};
  }
  bool operator==(const Colour&) const = default;
};

/// The dark outline that makes marks visible on a field of any colour, in either theme.
inline constexpr Colour inkColour = Colour::fromHex(0x14171d);

struct Theme {
  bool isLight = false;
  Colour background;
  Colour text;
  Colour dimText;
  Colour panel;  ///< This and the rest are for the window.
  Colour raised;
  Colour rule;
  Colour chosen;
  Colour accent;
  Colour notice;
  Colour error;
  Colour cue;
};

/// The theme of the whole program. Only the thread that draws may use these two.
const Theme& theme();
void chooseTheme(bool isLight);

/// A colour of the palette, made to stand out from the theme's background.
Colour themedColour(int index);

/// For the colour indices of columns, markers and trails.
Colour paletteColour(int index);

/// Colours for the categories of a field. If there are more categories, the colours repeat from the second.
std::vector<Colour> categoryColours();

/// 256 colours from low to high.
std::vector<Colour> colourMap(const std::string& name);

/// The name of the map for a field: the chosen one, unless the field is cyclic and so needs a cyclic map.
std::string colourMapFor(const FieldInfo& field, const std::string& chosen);

/// 256 colours for the range of a field on a grid: the map's, or equal bands for its categories if it has
/// any.
std::vector<Colour> coloursOfField(const std::string& mapName, const FieldInfo& field);

}  // namespace rotorlab
