#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <string>

#include "core/simulation/clock.h"
#include "core/simulation/parameter.h"

namespace rotorlab {

/// Becomes true once a column of the series has crossed a level between two ticks.
struct Condition {
  std::string column;
  double level = 0;
  bool rising = false;
};

/// Which of two runs that are compared side by side.
enum class Side : std::uint8_t { Both, Original, Copy, Neither };

/// Something done to a simulation at a simulated time, or as soon after it as a condition holds.
struct Event {
  double time = 0;
  std::string action;
  Settings arguments;
  std::optional<Condition> condition;
  std::string origin;
  std::string name;  ///< Lets --set and sweeps refer to the event.
  Side side = Side::Both;
  bool isFromStep = false;  ///< A step of a lesson posted it.
  std::size_t serial = 0;   ///< Unique for each event that the user adds; 0 for the scenario's own.

  /// The arguments that Rotorlab filled in, with the values that it gave them. One that has another value in
  /// `arguments` has since been chosen by the user.
  Settings derived;

  /// The arguments as the struct that the action's `read` made of them, once the event has been checked.
  std::any typed;
  bool startsBetweenTicks = false;  ///< Copied from its ActionSpec when the event is checked.
  std::string command;              ///< The button that posted it, if one did. It is not saved.

  bool isDerived(const std::string& key) const {
    return derived.contains(key) && arguments.contains(key) &&
           derived.at(key).value == arguments.at(key).value;
  }

  template <typename Action>
  const Action& as() const {
    return std::any_cast<const Action&>(typed);
  }
  /// The tick at which a run applies it.
  Tick tickOn(const Clock& clock) const {
    return startsBetweenTicks ? clock.tickContaining(time) : clock.tickAt(time);
  }
};

/// Every simulation has these two actions besides its own.
inline constexpr const char* setAction = "set";  ///< Arguments are live parameters and their new values.
inline constexpr const char* cancelAction = "cancel";  ///< Drops the events that wait for a condition.

}  // namespace rotorlab
