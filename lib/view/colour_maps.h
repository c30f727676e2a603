#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rotorlab {

/// The names in resources/colour_maps.txt. The first is the default.
std::vector<std::string> colourMapNames();

/// The colours that define a map, evenly spaced from low to high, as 0xRRGGBB.
std::vector<std::uint32_t> colourMapStops(const std::string& name);

}  // namespace rotorlab
