#include "core/radiative/radiative_actions.h"

#include <algorithm>

#include "core/radiative/medium/physical_units.h"
#include "core/simulation/place_arguments.h"
#include "core/support/text.h"

namespace rotorlab {

std::vector<ActionSpec> radiativeActions(const Grid& grid, const Parameters& parameters) {
  using namespace radiative_action;
  const double side = std::max({grid.nx, grid.ny, grid.nz}) * grid.spacing;
  const auto placed = [&](double share, std::initializer_list<ParameterSpec> more) {
    std::vector<ParameterSpec> arguments = placeArguments(grid);
    const double least = truncateToDigits(2 * grid.spacing, 1);
    arguments.push_back(
        withSlider({"radius", "Radius", grid.unit, std::max(least, truncateToDigits(share * side, 2)),
                    1e-3 * side, 10 * side, "A body should be several voxels wide."},
                   least, std::max(2 * least, truncateToDigits(0.3 * side, 1))));
    arguments.insert(arguments.end(), more);
    return arguments;
  };
  const auto thickness = [](double initial) {
    return ParameterSpec{"thickness", "Optical depth", "", initial, 0, 1e10, "Through its middle."};
  };
  const bool isPhysical = hasPhysicalUnits(parameters);
  const double wavelength = isPhysical ? parameters.number("medium.wavelength") : 0;
  const ParameterSpec glow =
      isPhysical
          ? withSlider({"temperature", "Temperature", "K", 20'000.0, 0, 1e8, "It gives its thermal source."},
                       3000, 50'000)
          : withSlider({"brightness", "B", "", 10.0, 0, 1e30, "Its thermal source."}, 1, 100);
  return {{"lamp", "Places a hot ball.", placed(0.1, {glow, thickness(2)}),
           [isPhysical, wavelength](const Parameters& given) -> Any {
             return Body{.centre = placeIn(given),
                         .radius = given.number("radius"),
                         .thickness = given.number("thickness"),
                         .brightness = isPhysical ? planck(given.number("temperature"), wavelength)
                                                  : given.number("brightness")};
           }},
          {"cloud", "Places a Gaussian cloud.",
           placed(0.12, {withSlider(thickness(6), 0.5, 20),
                         {"epsilon", "Epsilon", "", 0.01, 0, 1, "The share that it absorbs."}}),
           [](const Parameters& given) -> Any {
             return Body{.centre = placeIn(given),
                         .radius = given.number("radius"),
                         .thickness = given.number("thickness"),
                         .epsilon = given.number("epsilon")};
           }},
          {"erase", "Removes the lamp or cloud nearest to a point.", placeArguments(grid),
           [](const Parameters& given) -> Any { return Erase{placeIn(given)}; }},
          {"restart", "Starts the iteration again from S = B.", {}, [](const Parameters&) -> Any {
             return Restart();
           }}};
}

}  // namespace rotorlab
