#pragma once

#include "core/simulation/parameter.h"

// A medium's size in a unit of length, and its thermal source as a temperature.
namespace rotorlab {

/// Declares medium.units and, if they are physical, the wavelength. Returns whether they are.
bool declareUnits(ParameterReader& reader, bool hasLine);

inline bool hasPhysicalUnits(const Parameters& parameters) {
  return parameters.text("medium.units") == "physical";
}

/// B at a temperature in K: at a wavelength in nm, or summed over all if that is 0.
double planck(double temperature, double wavelength);

/// The unit of B, J and S; empty unless the units are physical.
std::string intensityUnitOf(const Parameters& parameters);

/// In nm, from the temperature and the atom's mass; NaN if the parameters lack them.
double dopplerWidthOf(const Parameters& parameters);

}  // namespace rotorlab
