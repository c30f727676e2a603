#include "lib/view/colour_maps.h"

#include "core/support/errors.h"
#include "core/support/resources.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

struct ColourMapDefinition {
  std::string name;
  std::vector<std::uint32_t> stops;
};

std::vector<ColourMapDefinition> readColourMaps() {
  std::vector<ColourMapDefinition> maps;
  for (const std::string& line : split(resource("resources/colour_maps.txt"), '\n')) {
    if (line.ends_with(':') && !line.starts_with('#')) {
      maps.push_back({line.substr(0, line.size() - 1)});
    } else if (line.starts_with(' ')) {
      for (const std::string& word : split(trim(line), ' '))
        maps.back().stops.push_back(static_cast<std::uint32_t>(std::stoul(word, nullptr, 16)));
    }
  }
  return maps;
}

const std::vector<ColourMapDefinition>& colourMaps() {
  static const std::vector<ColourMapDefinition> maps = readColourMaps();
  return maps;
}

}  // namespace

std::vector<std::string> colourMapNames() {
  std::vector<std::string> names;
  for (const ColourMapDefinition& map : colourMaps()) names.push_back(map.name);
  return names;
}

std::vector<std::uint32_t> colourMapStops(const std::string& name) {
  for (const ColourMapDefinition& map : colourMaps()) {
    if (map.name == name) return map.stops;
  }
  throw InputError("there is no colour map '" + name + "'.");
}

}  // namespace rotorlab
