#pragma once

#include "core/psystem/system/system.h"
#include "core/simulation/parameter.h"

namespace rotorlab::psystem {

/// Counts the copies of some objects, for a column of the series.
struct ObjectCounter {
  double countIn(const Configuration& configuration, const Multiset& sentOut) const;

  std::string name;
  std::vector<bool> counts;  ///< For each object.
  Id label = none;  ///< If it counts only in membranes with this label, and in all that they contain.
  std::size_t mostMembranes = SIZE_MAX;  ///< It looks only into the first so many.
  bool countsSentOut = false;  ///< A tissue's environment is its first membrane, and is counted as that.
};

/// Declares measure.objects. Throws InputError.
std::vector<ObjectCounter> declareObjectCounters(ParameterReader& reader, const System& system);

}  // namespace rotorlab::psystem
