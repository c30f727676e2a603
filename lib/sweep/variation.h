#pragma once

#include <string>
#include <vector>

#include "core/simulation/parameter.h"

namespace rotorlab {

/// A key and the values that a sweep gives it.
struct Variation {
  std::string key;
  std::vector<Value> values;
};

/// From KEY=FROM:TO:STEP or KEY=A,B,C. Throws InputError.
Variation parseVariation(const std::string& text);

/// Every combination, with the last key changing fastest. Throws InputError if there are too many.
std::vector<Settings> combinationsOf(const std::vector<Variation>& variations);

}  // namespace rotorlab
