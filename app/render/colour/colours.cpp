#include "app/render/colour/colours.h"

#include <vtkColorTransferFunction.h>
#include <vtkNew.h>

#include <array>

#include "core/simulation/overlay.h"

namespace rotorlab {
namespace {

bool themeIsLight = false;

}  // namespace

Colour paletteColour(int index) {
  // Here and in themedColour(), any two of the first ten stay apart for red-green colour blindness too.
  static constexpr std::array<std::uint32_t, 11> palette = {0xffb454, 0x5790ec, 0x22b67e, 0xf792d0,
                                                            0xf7fe5c, 0x8367ff, 0xd85950, 0x9ff0ba,
                                                            0x8f8c10, 0xffffff, 0x4de1ff};
  return Colour::fromHex(palette.at(static_cast<std::size_t>(index)));
}

std::vector<Colour> categoryColours() {
  std::vector<Colour> colours = {Colour::fromHex(0xb4bcc9)};
  // Each further round of the palette is darker.
  for (const double shade : {1.0, 0.62, 0.4}) {
    for (int index = 0; index < neutralColour; ++index) {
      Colour& colour = colours.emplace_back(paletteColour(index));
      for (std::uint8_t* part : {&colour.red, &colour.green, &colour.blue})
        *part = static_cast<std::uint8_t>(*part * shade);
    }
  }
  return colours;
}

std::vector<Colour> colourMap(const std::string& name) {
  constexpr int entries = 256;
  const vtkNew<vtkColorTransferFunction> function;
  double last = -1;
  for (const std::uint32_t stop : colourMapStops(name)) {
    const Colour colour = Colour::fromHex(stop);
    function->AddRGBPoint(++last, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
  }
  std::vector<Colour> colours;
  colours.reserve(entries);
  for (int i = 0; i < entries; ++i) {
    const unsigned char* rgb = function->MapValue(last * i / (entries - 1));
    colours.push_back({rgb[0], rgb[1], rgb[2]});
  }
  return colours;
}

std::string colourMapFor(const FieldInfo& field, const std::string& chosen) {
  return field.isCyclic ? "cyclic" : chosen;
}

std::vector<Colour> coloursOfField(const std::string& mapName, const FieldInfo& field) {
  if (field.categories.empty()) return colourMap(mapName);
  const std::vector<Colour> palette = categoryColours();
  std::vector<Colour> colours(256);
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const auto category = static_cast<std::size_t>(std::lround(field.valueAt(static_cast<double>(i) / 255)));
    colours[i] = palette[category == 0 ? 0 : 1 + (category - 1) % (palette.size() - 1)];
  }
  return colours;
}

const Theme& theme() {
  constexpr auto hex = Colour::fromHex;
  static constexpr Theme dark{false,         inkColour,     hex(0xe6e9ef), hex(0xa3acbb),
                              hex(0x1f242c), hex(0x303743), hex(0x39414e), hex(0x2a5a91),
                              hex(0x4a90dd), hex(0x24476f), hex(0x862f2f), hex(0xffc857)};
  static constexpr Theme light{true,          hex(0xffffff), hex(0x1b1f27), hex(0x535c6b),
                               hex(0xf0f2f5), hex(0xdfe3ea), hex(0xc4cad4), hex(0xbbd6f7),
                               hex(0x1f68c0), hex(0xd3e5fb), hex(0xf8cfcb), hex(0xb86200)};
  return themeIsLight ? light : dark;
}

void chooseTheme(bool isLight) {
  themeIsLight = isLight;
}

Colour themedColour(int index) {
  if (!themeIsLight) return paletteColour(index);
  if (index == neutralColour) return theme().text;
  static constexpr std::array<std::uint32_t, 11> darkened = {0xad6f06, 0x1674c2, 0x036f50, 0xbe93a1,
                                                             0xd59700, 0x3f32af, 0x62201c, 0x42a4c9,
                                                             0x555405, 0xa4a4a4, 0x0093ad};
  return Colour::fromHex(darkened.at(static_cast<std::size_t>(index)));
}

}  // namespace rotorlab
