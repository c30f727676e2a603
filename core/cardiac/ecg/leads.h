#pragma once

#include <array>
#include <cstddef>

namespace rotorlab {

inline constexpr std::array electrodeNames = {"RA", "LA", "LL", "V1", "V2", "V3", "V4", "V5", "V6"};
inline constexpr std::array leadNames = {"I",  "II", "III", "aVR", "aVL", "aVF",
                                         "V1", "V2", "V3",  "V4",  "V5",  "V6"};

/// I, II and V1 to V6, from which the other four leads follow.
using EightLeads = std::array<double, 8>;

inline EightLeads leadsOfElectrodes(const std::array<double, electrodeNames.size()>& potentials) {
  EightLeads leads = {potentials[1] - potentials[0], potentials[2] - potentials[0]};
  const double centralTerminal = (potentials[0] + potentials[1] + potentials[2]) / 3;
  for (std::size_t chest = 0; chest < 6; ++chest) leads[2 + chest] = potentials[3 + chest] - centralTerminal;
  return leads;
}

inline std::array<double, leadNames.size()> twelveLeadsOf(const EightLeads& leads) {
  const auto [first, second, v1, v2, v3, v4, v5, v6] = leads;
  return {first,
          second,
          second - first,
          -(first + second) / 2,
          first - second / 2,
          second - first / 2,
          v1,
          v2,
          v3,
          v4,
          v5,
          v6};
}

}  // namespace rotorlab
