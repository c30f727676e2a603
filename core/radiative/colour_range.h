#pragma once

#include <algorithm>
#include <array>

#include "core/simulation/field.h"

namespace rotorlab {

/// The nearest of 1, 2 and 5 times a power of ten, upwards (1) or downwards (-1), so that a colour bar holds
/// still.
inline double roundedOutwards(double value, int way) {
  const double power = std::pow(10.0, std::floor(std::log10(value)));
  const std::array digits = way > 0 ? std::array{1, 2, 5, 10} : std::array{10, 5, 2, 1};
  const auto* digit =
      std::ranges::find_if(digits, [&](int each) { return way * (each * power - value) > -0.02 * value; });
  return digit == digits.end() ? value : *digit * power;
}

/// The foot of the bar lies no lower than the share `depth` of its top.
inline void fitRange(FieldInfo& info, double lowest, double highest, double depth) {
  if (!(highest > 0) || !std::isfinite(highest)) return;
  info.maximum = roundedOutwards(highest, 1);
  info.minimum = std::min(roundedOutwards(std::max(lowest, depth * info.maximum), -1), info.maximum / 2);
}

}  // namespace rotorlab
