#pragma once

#include "core/simulation/parameter.h"

#include <vector>

namespace rotorlab {

/// When the pulses of a stimulus come, in tissue and in a single cell.
struct Protocol {
  static constexpr std::size_t mostPulses = 20'000;

  /// The arguments of an action that give one. `period` is the default of that argument, and 0 for one pulse.
  static std::vector<ParameterSpec> arguments(double period = 0);
  /// Throws InputError.
  static Protocol of(const Parameters& arguments);

  double period = 0;                 ///< If it is not 0, the pulses never end.
  std::vector<double> starts = {0};  ///< Otherwise these, in ms from the event.
  std::string name;                  ///< By which the action `stop` finds it.

  bool isOnePulse() const { return period == 0 && starts.size() == 1; }
};

/// The argument of the action `stop`.
ParameterSpec protocolToStop();

inline constexpr const char* everyProtocol = "all";

}  // namespace rotorlab
