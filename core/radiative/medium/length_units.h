#pragma once

#include <optional>
#include <string>

// The units of length that files of cubes name, as the FITS standard and the CF conventions spell them.
namespace rotorlab {

/// The metres in a unit such as "km" or "pc". Nothing if it is not a known length.
std::optional<double> metresIn(const std::string& unit);

/// The length of which a unit is the reciprocal: "cm" for "1/cm", "cm-1", "cm^-1" or "cm**(-1)". Empty if the
/// unit has no such form.
std::string lengthInReciprocal(const std::string& unit);

/// Whether a unit is divided by a mass, as "cm2/g" and "m2 kg-1" are.
bool isPerMass(const std::string& unit);

}  // namespace rotorlab
