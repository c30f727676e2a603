#include "core/cardiac/cell/formats/cellml_units.h"

#include <array>
#include <cmath>

#include "core/support/text.h"

namespace rotorlab {
namespace {

double powerOfPrefix(const XmlFile& file, pugi::xml_node part) {
  static const std::map<std::string, int> prefixes = {
      {"yotta", 24}, {"zetta", 21},  {"exa", 18},   {"peta", 15}, {"tera", 12},  {"giga", 9},
      {"mega", 6},   {"kilo", 3},    {"hecto", 2},  {"deka", 1},  {"deca", 1},   {"deci", -1},
      {"centi", -2}, {"milli", -3},  {"micro", -6}, {"nano", -9}, {"pico", -12}, {"femto", -15},
      {"atto", -18}, {"zepto", -21}, {"yocto", -24}};
  const auto named = prefixes.find(attributeOf(part, "prefix"));
  return named != prefixes.end() ? named->second : file.number(part, "prefix", 0);
}

}  // namespace

void Unit::multiplyBy(const Unit& other, double power) {
  factor *= std::pow(other.factor, power);
  for (const auto& [base, exponent] : other.powers) powers[base] += exponent * power;
  std::erase_if(powers, [](const auto& entry) { return std::abs(entry.second) < 1e-9; });
}

std::optional<Unit> standardUnit(const std::string& name) {
  constexpr std::array bases = {"kilogram", "metre", "second", "ampere", "kelvin", "mole", "candela"};
  static const std::map<std::string, std::array<int, bases.size()>> known = {
      {"dimensionless", {}},
      {"radian", {}},
      {"steradian", {}},
      {"kilogram", {1}},
      {"gram", {1}},
      {"metre", {0, 1}},
      {"meter", {0, 1}},
      {"litre", {0, 3}},
      {"liter", {0, 3}},
      {"second", {0, 0, 1}},
      {"hertz", {0, 0, -1}},
      {"becquerel", {0, 0, -1}},
      {"ampere", {0, 0, 0, 1}},
      {"kelvin", {0, 0, 0, 0, 1}},
      {"celsius", {0, 0, 0, 0, 1}},
      {"mole", {0, 0, 0, 0, 0, 1}},
      {"katal", {0, 0, -1, 0, 0, 1}},
      {"candela", {0, 0, 0, 0, 0, 0, 1}},
      {"lumen", {0, 0, 0, 0, 0, 0, 1}},
      {"lux", {0, -2, 0, 0, 0, 0, 1}},
      {"newton", {1, 1, -2}},
      {"pascal", {1, -1, -2}},
      {"joule", {1, 2, -2}},
      {"watt", {1, 2, -3}},
      {"gray", {0, 2, -2}},
      {"sievert", {0, 2, -2}},
      {"coulomb", {0, 0, 1, 1}},
      {"volt", {1, 2, -3, -1}},
      {"farad", {-1, -2, 4, 2}},
      {"ohm", {1, 2, -3, -2}},
      {"siemens", {-1, -2, 3, 2}},
      {"weber", {1, 2, -2, -1}},
      {"tesla", {1, 0, -2, -1}},
      {"henry", {1, 2, -2, -2}}};
  const auto found = known.find(name);
  if (found == known.end()) return std::nullopt;
  Unit unit{name == "gram" || name.starts_with("lit") ? 1e-3 : 1};
  for (std::size_t i = 0; i < bases.size(); ++i) unit.multiplyBy({1, {{bases[i], 1}}}, found->second[i]);
  if (name == "celsius") unit.zero = 273.15;
  return unit;
}

Unit definedUnit(const XmlFile& file, pugi::xml_node units,
                 const std::function<Unit(const std::string& name, pugi::xml_node user)>& find) {
  const std::vector<pugi::xml_node> parts = file.partsOf(units, {"unit"});
  if (parts.empty()) return {1, {{attributeOf(units, "name"), 1}}};
  Unit unit;
  for (const pugi::xml_node part : parts) {
    Unit inner = find(file.required(part, "units"), part);
    inner.factor *= std::pow(10.0, powerOfPrefix(file, part));
    unit.multiplyBy(inner, file.number(part, "exponent", 1));
    unit.factor *= file.number(part, "multiplier", 1);
    // In a product or a power, a unit measures differences, and has no zero of its own.
    if (parts.size() > 1 || file.number(part, "exponent", 1) != 1) continue;
    unit.zero = inner.zero;
    unit.offset = inner.offset + file.number(part, "offset", 0);
  }
  if (!std::isnormal(unit.factor))
    file.refuse(units,
                "the size of the unit '" + attributeOf(units, "name") + "' is 0 or beyond all bounds.");
  return unit;
}

}  // namespace rotorlab
