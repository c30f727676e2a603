#pragma once

#include <variant>

#include "core/simulation/description.h"

namespace rotorlab {

/// What the user can do to a calcium simulation.
namespace calcium_action {
struct Spark {
  Point place;
  double current = 0;   ///< pA
  double duration = 0;  ///< ms
};
struct Probe {
  Point place;
};
struct Scan {
  Point from;
  Point to;
};
struct ClearProbes {};
struct Pulse {};

using Any = std::variant<Spark, Probe, Scan, ClearProbes, Pulse>;
}  // namespace calcium_action

std::vector<ActionSpec> calciumActions(const Grid& grid);

}  // namespace rotorlab
