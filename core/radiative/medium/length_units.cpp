#include "core/radiative/medium/length_units.h"

#include <map>

#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string withoutPowerSigns(std::string unit) {
  std::erase_if(
      unit, [](char letter) { return std::string_view(" ^*(){}").find(letter) != std::string_view::npos; });
  return unit;
}

}  // namespace

std::optional<double> metresIn(const std::string& unit) {
  constexpr double parsec = 3.0856775814913673e16;
  // Only the case of their letters tells these two apart.
  if (unit == "Mm") return 1e6;
  if (unit == "mm") return 1e-3;
  static const std::map<std::string, double> metres = {{"nm", 1e-9},
                                                       {"um", 1e-6},
                                                       {"µm", 1e-6},
                                                       {"micron", 1e-6},
                                                       {"cm", 1e-2},
                                                       {"m", 1},
                                                       {"meter", 1},
                                                       {"meters", 1},
                                                       {"metre", 1},
                                                       {"metres", 1},
                                                       {"km", 1e3},
                                                       {"solrad", 6.957e8},
                                                       {"au", 1.495978707e11},
                                                       {"lyr", 9.4607304725808e15},
                                                       {"pc", parsec},
                                                       {"kpc", 1e3 * parsec},
                                                       {"mpc", 1e6 * parsec}};
  const auto found = metres.find(lowerCase(unit));
  return found == metres.end() ? std::nullopt : std::optional(found->second);
}

std::string lengthInReciprocal(const std::string& unit) {
  const std::string bare = withoutPowerSigns(unit);
  if (bare.starts_with("1/") || bare.starts_with('/')) return bare.substr(bare.find('/') + 1);
  return bare.ends_with("-1") ? bare.substr(0, bare.size() - 2) : "";
}

bool isPerMass(const std::string& unit) {
  const std::string bare = withoutPowerSigns(unit);
  return bare.ends_with("/g") || bare.ends_with("/kg") || bare.ends_with("g-1");
}

}  // namespace rotorlab
