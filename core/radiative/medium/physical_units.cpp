#include "core/radiative/medium/physical_units.h"

#include <cmath>
#include <numbers>

namespace rotorlab {
namespace {

// In cgs units, as the SI fixes them.
constexpr double planckConstant = 6.62607015e-27;
constexpr double boltzmann = 1.380649e-16;
constexpr double lightSpeed = 2.99792458e10;
constexpr double stefanBoltzmann = 5.670374419e-5;
constexpr double atomicMass = 1.66053907e-24;
constexpr double centimetresInNanometre = 1e-7;

}  // namespace

bool declareUnits(ParameterReader& reader, bool hasLine) {
  const bool isImplied = reader.isGiven("medium.temperature") || reader.isGiven("medium.height");
  const std::string units = reader.text({.key = "medium.units",
                                         .label = "Units",
                                         .initial = isImplied ? "physical" : "relative",
                                         .help = "Whether the medium has a height and a temperature, or else "
                                                 "a height of 1 and a brightness in any unit.",
                                         .choices = {"relative", "physical"}});
  if (units == "relative") return false;
  reader.declare(
      {"medium.wavelength", "Wavelength", "nm", hasLine ? 656.28 : 0.0, hasLine ? 0.1 : 0, 1e9,
       hasLine ? "Of the line's centre." : "Of the light. At 0, B is summed over all wavelengths."});
  if (hasLine)
    reader.declare({"line.mass", "Mass of the atom", "u", 1.008, 0.1, 1000,
                    "With the temperature, it gives the Doppler width."});
  return true;
}

double planck(double temperature, double wavelength) {
  if (wavelength == 0) return stefanBoltzmann * std::pow(temperature, 4) / std::numbers::pi;
  const double length = wavelength * centimetresInNanometre;
  return 2 * planckConstant * lightSpeed * lightSpeed / std::pow(length, 5) * centimetresInNanometre /
         std::expm1(planckConstant * lightSpeed / (length * boltzmann * temperature));
}

std::string intensityUnitOf(const Parameters& parameters) {
  if (!hasPhysicalUnits(parameters)) return {};
  return parameters.number("medium.wavelength") == 0 ? "erg/s/cm²/sr" : "erg/s/cm²/sr/nm";
}

double dopplerWidthOf(const Parameters& parameters) {
  if (!parameters.contains("line.mass") || !parameters.contains("medium.temperature")) return NAN;
  return parameters.number("medium.wavelength") / lightSpeed *
         std::sqrt(2 * boltzmann * parameters.number("medium.temperature") /
                   (parameters.number("line.mass") * atomicMass));
}

}  // namespace rotorlab
