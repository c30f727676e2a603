#pragma once

#include <variant>

#include "core/radiative/medium/medium_builder.h"
#include "core/simulation/description.h"

namespace rotorlab {

/// What the user can do to a radiative simulation. A Body stands for placing that lamp or cloud.
namespace radiative_action {
struct Erase {
  Point place;
};
struct Restart {};

using Any = std::variant<Body, Erase, Restart>;
}  // namespace radiative_action

std::vector<ActionSpec> radiativeActions(const Grid& grid, const Parameters& parameters);

}  // namespace rotorlab
