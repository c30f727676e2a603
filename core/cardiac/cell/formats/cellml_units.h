#pragma once

#include <map>
#include <optional>
#include <string>

#include <functional>
#include "core/cardiac/cell/formats/xml_file.h"

namespace rotorlab {

/// A multiple of a product of base units.
struct Unit {
  double factor = 1;
  std::map<std::string, double> powers;
  double zero = 0;    ///< In base units: 273.15 for degrees Celsius.
  double offset = 0;  ///< The attribute of that name, which CellML 1 has.

  void multiplyBy(const Unit& other, double power);
  bool measuresTheSameAs(const Unit& other) const { return powers == other.powers; }
};

/// The built-in units of CellML.
std::optional<Unit> standardUnit(const std::string& name);

/// What a <units> element defines. `find` gives the units that it is made of. Throws InputError.
Unit definedUnit(const XmlFile& file, pugi::xml_node units,
                 const std::function<Unit(const std::string& name, pugi::xml_node user)>& find);

}  // namespace rotorlab
