#pragma once

#include "core/psystem/system/system.h"
#include "core/simulation/parameter.h"

namespace rotorlab::psystem {

/// Counts the copies of some objects, for a column of the series.
struct ObjectCounter {
  double countIn(const Configuration& configuration) const;

  std::string name;
  std::vector<bool> counts;  ///< For each object.
  Id label = none;  ///< If it counts only in membranes with this label, and in all that they contain.
};

/// Declares measure.objects. Throws InputError.
std::vector<ObjectCounter> declareObjectCounters(ParameterReader& reader, const System& system);

}  // namespace rotorlab::psystem
